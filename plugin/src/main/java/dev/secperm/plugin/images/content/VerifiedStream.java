package dev.secperm.plugin.images.content;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** Reads and hashes ahead on a thread of its own. It fails instead of ending if the bytes are not those of the digest. */
final class VerifiedStream extends InputStream {
    private static final int CHUNKS = 4;
    private static final int CHUNK = 128 << 10;

    private final InputStream source;
    private final BlockingQueue<ByteBuffer> free = new ArrayBlockingQueue<>(CHUNKS + 1);
    private final BlockingQueue<ByteBuffer> filled = new ArrayBlockingQueue<>(CHUNKS + 2);
    private final Thread reader;
    private ByteBuffer current = ByteBuffer.allocate(CHUNK).flip();
    private boolean ended;
    private volatile @Nullable Exception failure;

    VerifiedStream(InputStream source, Digest digest) {
        this.source = source;
        this.reader = new Thread(() -> readAhead(digest), "layer");
        for (int i = 0; i < CHUNKS; i++) {
            free.add(ByteBuffer.allocate(CHUNK));
        }
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public int read() throws IOException {
        return more() ? current.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0 || !more()) {
            return length == 0 ? 0 : -1;
        }
        int taken = Math.min(length, current.remaining());
        current.get(into, offset, taken);
        return taken;
    }

    @Override
    public void close() {
        reader.interrupt();
    }

    private boolean more() throws IOException {
        try {
            while (!ended && !current.hasRemaining()) {
                free.add(current);
                current = filled.take();
                ended = current.capacity() == 0;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (ended && failure != null) {
            throw failure instanceof IOException known ? known : new IOException(failure);
        }
        return !ended;
    }

    private void readAhead(Digest digest) {
        MessageDigest hasher = digest.hasher();
        try (source) {
            for (int length = CHUNK; length == CHUNK; ) {
                ByteBuffer chunk = free.take();
                length = source.readNBytes(chunk.array(), chunk.arrayOffset(), CHUNK);
                hasher.update(chunk.clear().limit(length));
                filled.add(chunk.rewind());
            }
            digest.expect(hasher);
        } catch (IOException | InterruptedException | RuntimeException e) {
            failure = e;
        } finally {
            filled.add(ByteBuffer.allocate(0));
        }
    }
}
