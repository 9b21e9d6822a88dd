package dev.secperm.image;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An image's file system. Paths are clean and absolute, and no link is followed. */
public interface ImageFiles {
    ImageEntry entry(String path);

    /** The names in a directory, sorted; null if they are not known, or are too many. */
    @Nullable
    List<String> names(String directory);

    /** Some of the directories that a user owns, and that were empty when a layer made them. */
    List<String> emptyDirectoriesOf(long uid);

    /** False if something that was asked for could not be had. */
    boolean whole();
}
