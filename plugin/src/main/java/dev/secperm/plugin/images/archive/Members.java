package dev.secperm.plugin.images.archive;

import dev.secperm.plugin.images.content.Compression;
import dev.secperm.plugin.images.content.Unreadable;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files of a layout, by their paths from its top, with a slash in front. It may be a folder or an archive. */
interface Members {

    static Members at(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            return new InFolder(path);
        } else if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new Unreadable("it must be a file or a folder, since it is read more than once");
        }
        try (BufferedInputStream in = new BufferedInputStream(Files.newInputStream(path))) {
            return Compression.of(in) == Compression.NONE ? new PlainTar(path) : new PackedTar(path);
        }
    }

    /** -1 if there is no such file. */
    long size(String name);

    InputStream open(String name) throws IOException;

    /** Where a file comes in an archive that can only be read from its start; -1 in any other. */
    default int place(String name) {
        return -1;
    }

    record InFolder(Path folder) implements Members {
        @Override
        public long size(String name) {
            File file = new File(folder.toFile(), name);
            return file.isFile() ? file.length() : -1;
        }

        @Override
        public InputStream open(String name) throws IOException {
            return Files.newInputStream(folder.resolve(name.substring(1)));
        }
    }
}
