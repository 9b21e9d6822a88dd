package dev.secperm.files.commands;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.ImageTree;
import dev.secperm.files.volumes.Backing;
import dev.secperm.image.ImageEntry;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code find} that runs {@code chown}, {@code chgrp} or {@code chmod} on what it finds.
 *
 * @param change that command, without its files
 * @param unlessOwner the user whose files it passes over; empty if it has no such test
 * @param selective whether it has other tests, which are not followed
 * @param failsWithIt whether {@code find} fails if the command does, as it does with {@code +} and not with {@code ;}
 */
record Sweep(
        List<String> directories, List<String> change, String unlessOwner, boolean selective, boolean failsWithIt) {
    private static final Set<String> NO_TESTS = Set.of("(", ")", "-xdev", "-mount", "-follow", "-depth", "-print");
    private static final int MOST_FILES = 2000;

    /** Null for any other command. */
    static @Nullable Sweep of(Invocation command) {
        if (!command.name().equals("find")) {
            return null;
        }
        List<String> words = command.arguments().stream()
                .dropWhile(word -> word.matches("-[LHP]"))
                .toList();
        int exec = words.indexOf("-exec");
        List<String> change = words.stream()
                .skip(exec + 1L)
                .takeWhile(word -> !word.equals("{}"))
                .toList();
        if (exec < 0
                || change.size() < 2
                || !List.of("chown", "chgrp", "chmod").contains(UnixPaths.name(change.get(0)))) {
            return null;
        }
        List<String> directories =
                words.stream().takeWhile(word -> !word.matches("-.*|[!(]")).toList();
        List<String> tests = Lists.filter(words.subList(directories.size(), exec), word -> !NO_TESTS.contains(word));
        boolean byOwner = tests.size() == 3
                && tests.get(0).matches("!|-not")
                && tests.get(1).matches("-user|-uid");
        return new Sweep(
                directories, change, byOwner ? tests.get(2) : "", !byOwner && !tests.isEmpty(), words.contains("+"));
    }

    /** Whether it finds anything below a directory. */
    Truth finds(String directory, Invocation command) {
        String path = command.path(directory);
        ImageTree tree = command.mounts().image().tree();
        Long uid = tree != null
                ? tree.image().accounts().uid(unlessOwner)
                : unlessOwner.matches("[0-9]{1,10}") ? Long.valueOf(unlessOwner) : null;
        if (unlessOwner.isEmpty() || path == null || uid == null) {
            return unlessOwner.isEmpty() ? Truth.YES : Truth.UNKNOWN;
        }
        FileEntry top = command.mounts().locate(path);
        List<String> below = tree != null && top.inImage() ? tree.image().tree(top.path(), MOST_FILES) : null;
        Stream<FileEntry> inMounts = command.mounts().byPath().stream()
                .filter(mount -> UnixPaths.within(top.path(), mount.path()))
                .map(command.mounts()::top);
        Truth foreign = Stream.of(
                        Stream.of(top),
                        inMounts,
                        below == null
                                ? Stream.<FileEntry>of()
                                : below.stream()
                                        .filter(file -> Objects.requireNonNull(tree)
                                                        .entry(file)
                                                        .type()
                                                != ImageEntry.Type.LINK)
                                        .map(command.mounts()::locate))
                .flatMap(files -> files)
                .map(file -> file.presence() == FileEntry.Presence.MISSING
                        ? Truth.NO
                        : Truth.same(uid, file.inode().readings().get(0).value().uid())
                                .not())
                .reduce(Truth.NO, Truth::or);
        return below == null && top.mount().backing().nature() != Backing.Nature.SCRATCH
                ? foreign.or(Truth.UNKNOWN)
                : foreign;
    }
}
