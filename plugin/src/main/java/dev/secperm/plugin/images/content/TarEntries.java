package dev.secperm.plugin.images.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** The entries of a tar that may be hostile. The library would take a header of any size into memory. */
public final class TarEntries {
    private static final int LONGEST_HEADER = 256 << 10;
    private static final int LONGEST_PATH = 4096;
    private static final int MOST_ENTRIES = 500_000;
    private static final String CAPABILITY = "SCHILY.xattr.security.capability";

    private final Tap tap;
    private final TarArchiveInputStream tar;
    private int count;

    public TarEntries(InputStream in) {
        this.tap = new Tap(in);
        this.tar = new TarArchiveInputStream(tap, 512, UTF_8.name());
    }

    /** Null at the end. */
    public @Nullable TarArchiveEntry next() throws IOException {
        if (count > 0) {
            // The rest of the last entry must not count as header.
            for (long skipped = 1; skipped > 0; ) {
                skipped = tar.skip(Long.MAX_VALUE);
            }
        }
        tap.header.reset();
        tap.inHeader = true;
        TarArchiveEntry entry = tar.getNextEntry();
        tap.inHeader = false;
        if (entry != null && !entry.isCheckSumOK()) {
            throw new IOException("bad checksum");
        } else if (entry != null
                && Math.max(entry.getName().length(), entry.getLinkName().length()) > LONGEST_PATH) {
            throw new Unreadable("it has a path of more than " + LONGEST_PATH + " characters");
        } else if (++count > MOST_ENTRIES) {
            throw new Unreadable("a layer has more than " + MOST_ENTRIES + " entries");
        }
        return entry;
    }

    /** The content of the current entry. */
    public InputStream content() {
        return tar;
    }

    /**
     * The file capabilities that the current entry must get in order to run. They are taken from the header's bytes,
     * since the library decodes them as text.
     */
    long capabilities(TarArchiveEntry entry) {
        if (entry.getExtraPaxHeader(CAPABILITY) == null) {
            return 0;
        }
        byte[] header = tap.header.toByteArray();
        int start = new String(header, ISO_8859_1).lastIndexOf(" " + CAPABILITY + "=") + CAPABILITY.length() + 2;
        ByteBuffer words =
                ByteBuffer.wrap(Arrays.copyOfRange(header, start, start + 24)).order(ByteOrder.LITTLE_ENDIAN);
        int revision = words.getInt(0) >>> 24;
        boolean effective = (words.getInt(0) & 1) != 0;
        // Revision 3 is for the user namespace of one root uid.
        return effective && (revision == 2 || (revision == 3 && words.getInt(20) == 0))
                ? Integer.toUnsignedLong(words.getInt(4)) | (long) words.getInt(12) << 32
                : 0;
    }

    private static final class Tap extends InputStream {
        private final InputStream in;
        private final ByteArrayOutputStream header = new ByteArrayOutputStream();
        private boolean inHeader;

        Tap(InputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int taken = in.read(into, offset, length);
            if (inHeader && taken > 0) {
                header.write(into, offset, taken);
                if (header.size() > LONGEST_HEADER) {
                    throw new Unreadable("it has a tar header of more than " + (LONGEST_HEADER >> 10) + " KiB");
                }
            }
            return taken;
        }
    }
}
