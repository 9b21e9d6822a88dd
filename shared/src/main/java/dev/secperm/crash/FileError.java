package dev.secperm.crash;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a container was refused.
 *
 * @param path as the message gives it; empty if it names none
 * @param check the rule of the program whose own message this is
 * @param where the text that it was read from, as in "its log"
 */
public record FileError(String path, Type type, FileUse.@Nullable Check check, String where) {
    public enum Type {
        REFUSED("refusing the mode or owner of"),
        NOT_EMPTY("refusing to set up a database among the files in"),
        READ("permission denied to read"),
        WRITE("permission denied to write"),
        EXECUTE("permission denied to run"),
        ALTER("no permission to change the mode or owner of"),
        REMOVE("no permission to remove"),
        MOUNT("that the runtime could not make the mount point"),
        READ_ONLY("a read-only file system at"),
        DENIED("permission denied on"),
        /** As {@link #DENIED}, on a read-only mount where the refused container could not even read the path. */
        UNREADABLE("permission denied on");

        private final String words;

        Type(String words) {
            this.words = words;
        }
    }

    static FileError of(String path, Type type, String where) {
        return new FileError(path.startsWith("/") ? UnixPaths.absolute(path) : path, type, null, where);
    }

    /** With a relative path made absolute, if the container's working directory is known or one mounted file fits. */
    public FileError in(ContainerFiles container) {
        if (path.isEmpty() || path.startsWith("/")) {
            return this;
        }
        String directory = container.workingDirectory();
        List<String> fitting = directory != null
                ? List.of(UnixPaths.absolute(directory + "/" + path))
                : Lists.filter(
                        Lists.map(container.files(), FileEntry::path),
                        file -> file.endsWith(UnixPaths.absolute("/" + path)));
        return fitting.size() == 1 ? new FileError(fitting.get(0), type, check, where) : this;
    }

    public boolean absolute() {
        return path.startsWith("/");
    }

    public String what() {
        return (check == null ? "" : check.program().name() + " ") + type.words + " "
                + (!path.isEmpty() ? path : check != null ? check.role() : "a file that it does not name");
    }

    public Cause cause() {
        return Cause.of(where + " shows " + what(), Evidence.OBSERVED);
    }
}
