package dev.secperm.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one layer, under their names in its archive. It is searched in place, so that a cached one need not be parsed.
 *
 * <p>The bytes are the records, then their offsets in the order of their paths, then their number. A record is a type, mode, uid,
 * gid and capabilities, and then the path, the link's target and the text, each after its length.
 */
public final class LayerListing {
    private static final int MODE = 1;
    private static final int UID = 3;
    private static final int GID = 7;
    private static final int CAPABILITIES = 11;
    private static final int PATH = 19;

    /** A record stores its type as an index into this list. */
    private static final List<ImageEntry.Type> TYPES = List.of(
            ImageEntry.Type.FILE,
            ImageEntry.Type.DIRECTORY,
            ImageEntry.Type.LINK,
            ImageEntry.Type.HARD_LINK,
            ImageEntry.Type.DEVICE);

    private final ByteBuffer bytes;
    private final int count;
    private final int index;

    public LayerListing(ByteBuffer bytes) {
        this.bytes = bytes;
        this.count = bytes.getInt(bytes.limit() - Integer.BYTES);
        this.index = bytes.limit() - Integer.BYTES * (count + 1);
    }

    /** Null if the layer has no entry of this name. */
    @Nullable
    ImageEntry get(String path, int layer) {
        int position = find(path);
        return position < 0 ? null : entry(offset(position), layer);
    }

    boolean has(String path) {
        return find(path) >= 0;
    }

    boolean hasBelow(String directory) {
        int position = firstFrom(directory + "/");
        return position < count && path(position).startsWith(directory + "/");
    }

    /** Adds the first part of each path below a directory, until there are more than so many. */
    void addNames(String directory, Set<String> names, int most) {
        String prefix = directory.equals("/") ? directory : directory + "/";
        for (int position = firstFrom(prefix); position < count && names.size() <= most; ) {
            String path = path(position);
            if (!path.startsWith(prefix)) {
                return;
            }
            int slash = path.indexOf('/', prefix.length());
            names.add(path.substring(prefix.length(), slash < 0 ? path.length() : slash));
            // '0' is the character after '/'.
            position = slash < 0 ? position + 1 : Math.max(position + 1, firstFrom(path.substring(0, slash) + "0"));
        }
    }

    Stream<String> emptyDirectoriesOf(long uid) {
        return IntStream.range(0, count)
                .filter(position -> TYPES.get(bytes.get(offset(position))) == ImageEntry.Type.DIRECTORY
                        && id(offset(position) + UID) == uid)
                .mapToObj(this::path)
                .filter(path -> !hasBelow(path));
    }

    private int find(String path) {
        byte[] key = path.getBytes(UTF_8);
        // Of several entries with one name, the last counts.
        int position = firstFrom(Arrays.copyOf(key, key.length + 1)) - 1;
        return position >= 0 && compare(offset(position), key) == 0 ? position : -1;
    }

    private int firstFrom(String path) {
        return firstFrom(path.getBytes(UTF_8));
    }

    private int firstFrom(byte[] key) {
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            if (compare(offset(middle), key) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int compare(int record, byte[] key) {
        int length = bytes.getInt(record + PATH);
        for (int i = 0; i < Math.min(length, key.length); i++) {
            int order = Byte.compareUnsigned(bytes.get(record + PATH + Integer.BYTES + i), key[i]);
            if (order != 0) {
                return order;
            }
        }
        return length - key.length;
    }

    private int offset(int position) {
        return bytes.getInt(index + position * Integer.BYTES);
    }

    private String path(int position) {
        return text(offset(position) + PATH);
    }

    private long id(int at) {
        return Integer.toUnsignedLong(bytes.getInt(at));
    }

    private ImageEntry entry(int record, int layer) {
        int target = record + PATH + Integer.BYTES + bytes.getInt(record + PATH);
        int text = target + Integer.BYTES + bytes.getInt(target);
        return new ImageEntry(
                TYPES.get(bytes.get(record)),
                bytes.getShort(record + MODE),
                id(record + UID),
                id(record + GID),
                text(target),
                bytes.getInt(text) < 0 ? null : text(text),
                bytes.getLong(record + CAPABILITIES),
                layer);
    }

    private String text(int at) {
        byte[] text = new byte[bytes.getInt(at)];
        bytes.get(at + Integer.BYTES, text);
        return new String(text, UTF_8);
    }

    /** Writes a listing as the entries come. It keeps only their paths. */
    public static final class Writer {
        /** The path has one character for each of its bytes, so that it sorts as they do. */
        private record Written(String path, int offset) {}

        private final DataOutputStream out;
        private final List<Written> written = new ArrayList<>();

        public Writer(OutputStream out) {
            this.out = new DataOutputStream(out);
        }

        public void add(String path, ImageEntry entry) throws IOException {
            byte[] name = path.getBytes(UTF_8);
            written.add(new Written(new String(name, ISO_8859_1), out.size()));
            out.writeByte(TYPES.indexOf(entry.type()));
            out.writeShort(entry.mode());
            out.writeInt((int) entry.uid());
            out.writeInt((int) entry.gid());
            out.writeLong(entry.capabilities());
            write(name);
            write(entry.target().getBytes(UTF_8));
            if (entry.text() == null) {
                out.writeInt(-1);
            } else {
                write(entry.text().getBytes(UTF_8));
            }
        }

        public int size() {
            return out.size();
        }

        public void finish() throws IOException {
            written.sort(Comparator.comparing(Written::path));
            for (Written entry : written) {
                out.writeInt(entry.offset);
            }
            out.writeInt(written.size());
            out.flush();
        }

        private void write(byte[] text) throws IOException {
            out.writeInt(text.length);
            out.write(text);
        }
    }
}
