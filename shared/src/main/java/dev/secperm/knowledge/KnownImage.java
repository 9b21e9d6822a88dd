package dev.secperm.knowledge;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A row of {@code images.yaml}: what a well-known image runs as, and what its entrypoint does to volumes. */
public record KnownImage(
        List<String> repositories,
        @Nullable Pattern tag,
        long uid,
        @Nullable String userName,
        Map<Long, Long> gidOfUid,
        Map<String, String> env,
        Entrypoint entrypoint,
        List<String> writes,
        List<String> movedBy,
        List<String> scratch,
        List<String> rewrites,
        List<String> volumes,
        List<Directory> directories,
        Map<String, String> places,
        @Nullable String formerData,
        boolean needsPort80,
        boolean shell,
        String source) {
    /** A directory of the image that its program writes. */
    public record Directory(String path, int mode, long uid, long gid) {
        static Directory of(String path, String stat) {
            String[] parts = stat.split("[ :]", -1);
            return new Directory(
                    path, Integer.parseInt(parts[0], 8), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
        }
    }

    public static final List<KnownImage> ALL = Table.load("images.yaml", KnownImage::of);
    private static final Map<String, List<KnownImage>> BY_LAST_SEGMENT = ALL.stream()
            .flatMap(image -> image.repositories.stream()
                    .map(repository -> Map.entry(repository.substring(repository.lastIndexOf('/') + 1), image)))
            .collect(Collectors.groupingBy(
                    Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));

    /**
     * Started as root, it hands the {@code chowns} paths to {@code dropsTo}, becomes that user, and then {@code reads} files.
     *
     * @param mayStayRoot whether it goes on as root where it lacks the capabilities to switch
     */
    public record Entrypoint(
            List<String> runs,
            @Nullable Long dropsTo,
            boolean mayStayRoot,
            boolean chownMayFail,
            List<String> chowns,
            List<String> chmods,
            List<String> reads) {
        /** Whether it merely runs this first argument, with none of its own work. */
        public boolean passesOn(String executable) {
            return !runs.isEmpty() && !executable.isEmpty() && !Glob.any(runs, executable);
        }
    }

    /** Mirrors put their own path in front of a repository, so a row matches by its end. */
    public static @Nullable KnownImage find(ImageName name) {
        String path = "/" + name.repository();
        for (KnownImage image : Lists.join(
                BY_LAST_SEGMENT.getOrDefault(name.lastSegment(), List.of()),
                BY_LAST_SEGMENT.getOrDefault("*", List.of()))) {
            if (Lists.any(image.repositories, repository -> Glob.matches("*/" + repository, path))
                    && (image.tag == null || image.tag.matcher(name.tag()).find())) {
                return image;
            }
        }
        return null;
    }

    private static KnownImage of(Mapping row) {
        Map<Long, Long> accounts = new HashMap<>();
        for (String account : row.texts("accounts")) {
            String[] ids = account.split(":", 2);
            accounts.put(Long.valueOf(ids[0]), Long.valueOf(ids[1]));
        }

        Mapping entrypoint = row.mapping("entrypoint");
        Field<Long> dropsTo = entrypoint.number("dropsTo");
        String tag = row.text("tag");
        return new KnownImage(
                row.texts("repositories"),
                tag == null ? null : Pattern.compile(tag),
                Long.parseLong(row.requiredText("user", "an image").value()),
                row.text("userName"),
                Map.copyOf(accounts),
                texts(row.mapping("env")),
                new Entrypoint(
                        entrypoint.texts("runs"),
                        dropsTo == null ? null : dropsTo.value(),
                        entrypoint.isTrue("mayStayRoot"),
                        entrypoint.isTrue("chownMayFail"),
                        entrypoint.texts("chowns"),
                        entrypoint.texts("chmods"),
                        entrypoint.texts("reads")),
                row.texts("writes"),
                row.texts("movedBy"),
                row.texts("scratch"),
                row.texts("rewrites"),
                row.texts("volumes"),
                texts(row.mapping("directories")).entrySet().stream()
                        .map(entry -> Directory.of(entry.getKey(), entry.getValue()))
                        .toList(),
                texts(row.mapping("places")),
                row.text("formerData"),
                row.isTrue("needsPort80"),
                !row.isFalse("shell"),
                row.requiredText("source", "an image").value());
    }

    public boolean heedsVariables() {
        return !env.isEmpty() || Lists.any(movedBy, mover -> !mover.startsWith("-"));
    }

    private static Map<String, String> texts(Mapping mapping) {
        return mapping.fields().keySet().stream()
                .collect(Collectors.toUnmodifiableMap(name -> name, name -> mapping.text(name, "")));
    }

    /** The user that the image's program is meant to run as; null if that is root. */
    public @Nullable Long serviceUid() {
        return uid != 0
                ? Long.valueOf(uid)
                : entrypoint.dropsTo != null || places.isEmpty()
                        ? entrypoint.dropsTo
                        : gidOfUid.keySet().stream().findFirst().orElse(null);
    }
}
