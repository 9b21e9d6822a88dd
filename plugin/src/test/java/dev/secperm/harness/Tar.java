package dev.secperm.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes a tar from entries of the form {@code TYPE MODE UID:GID PATH}, with the types d, f, l (link) and h (hard link). */
public final class Tar {
    private static final Map<String, Integer> CAPABILITIES =
            Map.of("chown", 0, "setuid", 7, "net_bind_service", 10, "net_raw", 13, "ipc_lock", 14, "bpf", 39);

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final TarArchiveOutputStream out = new TarArchiveOutputStream(bytes, "UTF-8");

    public Tar() {
        out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        out.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
    }

    /** Each entry is {@code [HEAD, TEXT or TARGET, {"security.capability": "cap_chown=+ep"}]}. */
    public static Tar of(JsonNode entries) {
        Tar tar = new Tar();
        for (JsonNode entry : entries) {
            if (entry.has(2)) {
                tar.capabilities(entry.get(2).get("security.capability").asText());
            }
            tar.add(entry.get(0).asText(), entry.path(1).asText().getBytes(UTF_8));
        }
        return tar;
    }

    public Tar add(String head, byte[] content) {
        String[] fields = head.split("[ :]", 5);
        TarArchiveEntry entry = new TarArchiveEntry(fields[4], (byte) "5021x".charAt("dflhx".indexOf(fields[0])));
        entry.setMode(Integer.parseInt(fields[1], 8));
        entry.setUserId(Long.parseLong(fields[2]));
        entry.setGroupId(Long.parseLong(fields[3]));
        entry.setModTime(0);
        boolean link = entry.isLink() || entry.isSymbolicLink();
        entry.setLinkName(link ? new String(content, UTF_8) : "");
        entry.setSize(link ? 0 : content.length);
        try {
            out.putArchiveEntry(entry);
            out.write(content, 0, (int) entry.getSize());
            out.closeArchiveEntry();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public byte[] bytes() {
        try {
            out.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** For the next entry. The library would write the attribute as text. */
    private void capabilities(String text) {
        String[] parts = text.split("[=+]+");
        long mask = Stream.of(parts[0].split(","))
                .mapToLong(name -> 1L << CAPABILITIES.get(name.substring("cap_".length())))
                .sum();
        byte[] record = ByteBuffer.allocate(57)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("57 SCHILY.xattr.security.capability=".getBytes(UTF_8))
                .putInt(0x02000000 | (parts[1].contains("e") ? 1 : 0))
                .putLong(mask & 0xffffffffL)
                .putLong(mask >>> 32)
                .put((byte) '\n')
                .array();
        add("x 0644 0:0 PaxHeader", record);
    }
}
