package dev.secperm.plugin.images.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.apache.commons.io.input.BoundedInputStream;

/** An archive that is not compressed, so that each member can be read in place. */
final class PlainTar implements Members {
    private final Path file;
    private final TarIndex index = new TarIndex();

    PlainTar(Path file) throws IOException {
        this.file = file;
        try (TarFile tar = new TarFile(file, UTF_8.name())) {
            tar.getEntries().forEach(entry -> index.add(entry, -1));
        }
    }

    @Override
    public long size(String name) {
        return index.size(name);
    }

    @Override
    public InputStream open(String name) throws IOException {
        TarArchiveEntry entry = index.get(name).entry();
        return BoundedInputStream.builder()
                .setInputStream(
                        Channels.newInputStream(Files.newByteChannel(file).position(entry.getDataOffset())))
                .setMaxCount(entry.getSize())
                .get();
    }
}
