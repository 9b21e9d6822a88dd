package dev.secperm.plugin.images.content;

import dev.secperm.plugin.host.Host;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what has been verified, by digest. A file appears whole or not at all, so runs may share the folder. One that
 * has been damaged fails the checksum at its end, and is made again.
 */
public final class ImageCache implements AutoCloseable {
    private static final long MOST_BYTES = 512L << 20;

    private final @Nullable Path folder;
    private final long mostBytes;
    private volatile boolean grown;

    /** Writes one file's content, and fails unless it has been verified. */
    interface Maker {
        void write(OutputStream out) throws IOException;
    }

    ImageCache(@Nullable Path folder, long mostBytes) {
        this.folder = folder;
        this.mostBytes = mostBytes;
    }

    public static ImageCache of(Host host) {
        String home = host.variable("HOME");
        return new ImageCache(
                Stream.of(
                                host.variable("XDG_CACHE_HOME"),
                                host.variable("LOCALAPPDATA"),
                                home.isEmpty() ? "" : home + "/.cache")
                        .map(Path::of)
                        .filter(Path::isAbsolute)
                        .findFirst()
                        .map(top -> top.resolve("secperm/images"))
                        .orElse(null),
                MOST_BYTES);
    }

    ByteBuffer get(Digest digest, String kind, Maker maker) throws IOException {
        Path file = folder == null ? null : folder.resolve(digest.hex() + "." + kind);
        ByteBuffer kept = file == null ? null : find(file);
        if (kept != null) {
            return kept;
        }
        Path draft = draft();
        if (file == null || draft == null) {
            ByteArrayOutputStream memory = new ByteArrayOutputStream();
            maker.write(memory);
            return ByteBuffer.wrap(memory.toByteArray());
        }
        try {
            try (CheckedOutputStream checked = new CheckedOutputStream(Files.newOutputStream(draft), new CRC32())) {
                OutputStream out = new BufferedOutputStream(checked, 1 << 16);
                maker.write(out);
                out.flush();
                checked.write(ByteBuffer.allocate(Integer.BYTES)
                        .putInt((int) checked.getChecksum().getValue())
                        .array());
            }
            grown = true;
            // Another run may evict it as soon as it has its name.
            ByteBuffer made = content(map(draft));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            return made;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    boolean has(Digest digest, String kind) {
        return folder != null && Files.exists(folder.resolve(digest.hex() + "." + kind));
    }

    /** Removes what was used longest ago, until the rest fits. */
    @Override
    public void close() {
        record Kept(File file, long size, long used) {}
        File[] files = grown && folder != null ? folder.toFile().listFiles() : null;
        long total = 0;
        for (Kept kept : Stream.ofNullable(files)
                .flatMap(Stream::of)
                .map(file -> new Kept(file, Math.max(4096, file.length()), file.lastModified()))
                .sorted(Comparator.comparingLong(Kept::used).reversed())
                .toList()) {
            total += kept.size();
            if (total > mostBytes && kept.file().delete()) {
                total -= kept.size();
            }
        }
    }

    private static @Nullable ByteBuffer find(Path file) {
        try {
            ByteBuffer bytes = map(file);
            if (bytes.limit() < Integer.BYTES) {
                return null;
            }
            CRC32 sum = new CRC32();
            sum.update(content(bytes));
            file.toFile().setLastModified(System.currentTimeMillis());
            return (int) sum.getValue() == bytes.getInt(bytes.limit() - Integer.BYTES) ? content(bytes) : null;
        } catch (IOException e) {
            return null;
        }
    }

    /** A file that only its owner may read, since an image may be private; null if the folder cannot be written. */
    private @Nullable Path draft() {
        try {
            return folder == null ? null : Files.createTempFile(Files.createDirectories(folder), "draft", "");
        } catch (IOException e) {
            return null;
        }
    }

    private static ByteBuffer map(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(channel.size(), Integer.MAX_VALUE));
        }
    }

    private static ByteBuffer content(ByteBuffer file) {
        return file.slice(0, file.limit() - Integer.BYTES);
    }
}
