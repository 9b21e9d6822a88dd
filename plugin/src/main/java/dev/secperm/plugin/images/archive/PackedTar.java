package dev.secperm.plugin.images.archive;

import dev.secperm.plugin.images.content.Compression;
import dev.secperm.plugin.images.content.TarEntries;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.jspecify.annotations.Nullable;

/** An archive as {@code docker save | gzip} makes it. One pass finds its documents, and another reads an image's layers. */
final class PackedTar implements Members {
    private static final int LONGEST_DOCUMENT = 1 << 20;
    private static final int ROOM_FOR_DOCUMENTS = 16 << 20;

    private final Path file;
    private final TarIndex index = new TarIndex();
    private final Map<Integer, byte[]> documents = new HashMap<>();

    /** A stream through the archive that is not in use, and can go on to a later member. */
    private final AtomicReference<@Nullable Pass> idle = new AtomicReference<>();

    private record Pass(InputStream stream, TarEntries tar, int next) {}

    PackedTar(Path file) throws IOException {
        this.file = file;
        try (InputStream in = Compression.expand(Files.newInputStream(file))) {
            TarEntries tar = new TarEntries(in);
            long room = ROOM_FOR_DOCUMENTS;
            int place = 0;
            for (TarArchiveEntry entry = tar.next(); entry != null; entry = tar.next(), place++) {
                index.add(entry, place);
                if (entry.getRealSize() <= Math.min(room, LONGEST_DOCUMENT)) {
                    documents.put(place, tar.content().readNBytes(LONGEST_DOCUMENT));
                    room -= entry.getRealSize();
                }
            }
        }
    }

    @Override
    public long size(String name) {
        return index.size(name);
    }

    @Override
    public int place(String name) {
        TarIndex.Member member = index.find(name);
        return member == null ? 0 : member.place();
    }

    @Override
    public InputStream open(String name) throws IOException {
        int place = index.get(name).place();
        if (documents.containsKey(place)) {
            return new ByteArrayInputStream(documents.get(place));
        }
        Pass pass = passBefore(place);
        for (int i = pass.next(); i <= place; i++) {
            pass.tar().next();
        }
        return new FilterInputStream(pass.tar().content()) {
            @Override
            public void close() throws IOException {
                end(idle.getAndSet(new Pass(pass.stream(), pass.tar(), place + 1)));
            }
        };
    }

    private Pass passBefore(int place) throws IOException {
        Pass pass = idle.getAndSet(null);
        if (pass != null && pass.next() <= place) {
            return pass;
        }
        end(pass);
        InputStream stream = Compression.expand(Files.newInputStream(file));
        return new Pass(stream, new TarEntries(stream), 0);
    }

    private static void end(@Nullable Pass pass) throws IOException {
        if (pass != null) {
            pass.stream().close();
        }
    }
}
