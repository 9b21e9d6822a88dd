package dev.secperm.plugin.images.content;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A zstd stream without its skippable frames, which zstd:chunked has and the decoder refuses (RFC 8878, section 3). */
final class ZstdFrames extends InputStream {
    private static final int SKIPPABLE = 0x184d2a50;
    private static final int REPEATED_BYTE = 1;

    private final InputStream in;
    private ByteBuffer header = ByteBuffer.allocate(0);

    /** How much follows the header, up to the next one. */
    private int body;

    private boolean inFrame;
    private boolean checksummed;

    ZstdFrames(InputStream in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!header.hasRemaining() && body == 0 && !(inFrame ? nextBlock() : nextFrame())) {
            return -1;
        } else if (header.hasRemaining()) {
            int taken = Math.min(length, header.remaining());
            header.get(into, offset, taken);
            return taken;
        }
        int taken = in.read(into, offset, Math.min(length, body));
        if (taken < 0) {
            throw new EOFException();
        }
        body -= taken;
        return taken;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean nextFrame() throws IOException {
        for (byte[] magic = in.readNBytes(4); magic.length > 0; magic = in.readNBytes(4)) {
            if ((number(magic, 4) & ~0xf) == SKIPPABLE) {
                in.skipNBytes(Integer.toUnsignedLong(number(in.readNBytes(4), 4)));
                continue;
            }
            int descriptor = number(in.readNBytes(1), 1);
            boolean oneSegment = (descriptor & 0x20) != 0;
            int sizeField = descriptor >> 6;
            body = (oneSegment ? 0 : 1)
                    + (1 << (descriptor & 3) >> 1)
                    + (sizeField == 0 && !oneSegment ? 0 : 1 << sizeField);
            header = ByteBuffer.allocate(5).put(magic).put((byte) descriptor).flip();
            checksummed = (descriptor & 4) != 0;
            inFrame = true;
            return true;
        }
        return false;
    }

    private boolean nextBlock() throws IOException {
        header = ByteBuffer.wrap(in.readNBytes(3));
        int fields = number(header.array(), 3);
        inFrame = (fields & 1) == 0;
        body = ((fields >> 1 & 3) == REPEATED_BYTE ? 1 : fields >> 3) + (!inFrame && checksummed ? 4 : 0);
        return true;
    }

    private static int number(byte[] bytes, int length) throws EOFException {
        if (bytes.length < length) {
            throw new EOFException();
        }
        return ByteBuffer.wrap(Arrays.copyOf(bytes, 4))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
    }
}
