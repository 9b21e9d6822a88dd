package dev.secperm.image;

import dev.secperm.evidence.Lists;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An image that has been read. */
public record Image(ImageConfig config, ImageFiles files, Accounts accounts) {
    private static final int MOST_LINKS = 40;

    /** Where a path leads, and the directories that are passed on the way, the outermost first. */
    public record Walk(String path, List<String> directories) {}

    /** Null if its accounts cannot be read. */
    public static @Nullable Image of(ImageConfig config, ImageFiles files) {
        Image bare = new Image(config, files, new Accounts(List.of(), List.of()));
        ImageEntry passwd = bare.follow("/etc/passwd");
        ImageEntry group = bare.follow("/etc/group");
        return unread(passwd) || unread(group)
                ? null
                : new Image(
                        config,
                        files,
                        Accounts.parse(Objects.toString(passwd.text(), ""), Objects.toString(group.text(), "")));
    }

    public ImageEntry follow(String path) {
        return files.entry(walk(path, mount -> false).path());
    }

    /** Follows links one part at a time, as the kernel does. The test tells where something else is mounted, and the image's links end. */
    public Walk walk(String path, Predicate<String> covered) {
        Deque<String> parts = new ArrayDeque<>(List.of(path.split("/", -1)));
        Set<String> passed = new LinkedHashSet<>();
        String current = "/";
        for (int links = 0; !parts.isEmpty(); ) {
            String part = parts.removeFirst();
            if (part.isEmpty() || part.equals(".")) {
                continue;
            }
            passed.add(current);
            String next = part.equals("..") ? UnixPaths.parent(current) : UnixPaths.join(current, part);
            ImageEntry entry = covered.test(next) ? ImageEntry.UNKNOWN : files.entry(next);
            if (entry.type() == ImageEntry.Type.LINK && ++links <= MOST_LINKS) {
                String[] target = entry.target().split("/", -1);
                for (int i = target.length - 1; i >= 0; i--) {
                    parts.addFirst(target[i]);
                }
                current = entry.target().startsWith("/") ? "/" : current;
            } else {
                current = next;
            }
        }
        return new Walk(current, List.copyOf(passed));
    }

    /** The uid of its {@code USER}; null if that is a name which it does not list. */
    public @Nullable Long uid() {
        return config.user().isEmpty() ? Long.valueOf(0) : accounts.uid(config.user());
    }

    /** Whether the program may be there: under its path or, for a bare name, in a directory of the image's own PATH. */
    boolean hasProgram(String program) {
        return Lists.any(
                program.contains("/")
                        ? List.of(program.startsWith("/") ? "" : config.workingDir())
                        : ImageFacts.searchPath(config.env().get("PATH")),
                directory ->
                        follow(UnixPaths.absolute(directory + "/" + program)).type() != ImageEntry.Type.MISSING);
    }

    /** The directory and all that lies below it; null if that is not known, or is more than so many. */
    public @Nullable List<String> tree(String directory, int most) {
        List<String> paths = new ArrayList<>(List.of(directory));
        for (int i = 0; i < paths.size(); i++) {
            String path = paths.get(i);
            ImageEntry entry = files.entry(path);
            List<String> names = entry.type() == ImageEntry.Type.DIRECTORY ? files.names(path) : List.of();
            if (names == null || entry.type() == ImageEntry.Type.UNKNOWN || paths.size() + names.size() > most) {
                return null;
            }
            names.forEach(name -> paths.add(UnixPaths.join(path, name)));
        }
        return paths;
    }

    private static boolean unread(ImageEntry file) {
        return file.type() == ImageEntry.Type.UNKNOWN || (file.type() == ImageEntry.Type.FILE && file.text() == null);
    }
}
