package dev.secperm.plugin.images.archive;

import dev.secperm.workload.UnixPaths;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.jspecify.annotations.Nullable;

/** The entries of an archive by name. {@code docker save} stores a repeated layer as a link to the first. */
final class TarIndex {
    private static final int MOST_LINKS = 8;

    private final Map<String, Member> members = new HashMap<>();

    record Member(TarArchiveEntry entry, int place) {}

    void add(TarArchiveEntry entry, int place) {
        members.put(UnixPaths.absolute("/" + entry.getName()), new Member(entry, place));
    }

    @Nullable
    Member find(String name) {
        String path = name;
        for (int links = 0; links < MOST_LINKS && members.containsKey(path); links++) {
            TarArchiveEntry entry = members.get(path).entry();
            if (!entry.isLink() && !entry.isSymbolicLink()) {
                return members.get(path);
            }
            path = UnixPaths.absolute((entry.isLink() ? "" : UnixPaths.parent(path)) + "/" + entry.getLinkName());
        }
        return null;
    }

    Member get(String name) throws NoSuchFileException {
        return Optional.ofNullable(find(name)).orElseThrow(() -> new NoSuchFileException(name));
    }

    long size(String name) {
        Member member = find(name);
        return member == null ? -1 : member.entry().getSize();
    }
}
