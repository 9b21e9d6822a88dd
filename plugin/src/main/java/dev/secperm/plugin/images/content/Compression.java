package dev.secperm.plugin.images.content;

import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;

/** Tells gzip and zstd by their first bytes, as containerd does, since media types are often wrong. */
public enum Compression {
    NONE,
    GZIP,
    ZSTD;

    private static final int BUFFER = 64 << 10;

    public static Compression of(BufferedInputStream in) throws IOException {
        in.mark(Integer.BYTES);
        String magic = HexFormat.of().formatHex(in.readNBytes(Integer.BYTES));
        in.reset();
        return magic.startsWith("1f8b08") ? GZIP : magic.matches("28b52ffd|5.2a4d18") ? ZSTD : NONE;
    }

    public static InputStream expand(InputStream packed) throws IOException {
        BufferedInputStream in = new BufferedInputStream(new Waiting(packed), BUFFER);
        return switch (of(in)) {
            case NONE -> in;
            case GZIP -> new BufferedInputStream(new GZIPInputStream(in, BUFFER), BUFFER);
            case ZSTD -> new BufferedInputStream(new ZstdInputStream(new ZstdFrames(in)), BUFFER);
        };
    }

    /** Java 17 goes on to the next member of a gzip stream only if told that more is at hand. eStargz has many. */
    private static final class Waiting extends FilterInputStream {
        Waiting(InputStream in) {
            super(in);
        }

        @Override
        public int available() {
            return 1;
        }
    }
}
