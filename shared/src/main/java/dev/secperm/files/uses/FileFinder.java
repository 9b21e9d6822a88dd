package dev.secperm.files.uses;

import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.Projection;
import dev.secperm.image.Image;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.Glob;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.knowledge.Locator;
import dev.secperm.manifest.Provenance;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files that a locator points to, in the mounts and perhaps in an image that was read. */
record FileFinder(ContainerContext context, Settings settings, boolean homeFromPasswd, boolean inImageToo) {
    private static final Pattern PLAIN_PATH = Pattern.compile("/[^*$%,]*");
    private static final Settings.Mention BY_DEFAULT = new Settings.Mention("", "", null);

    /** The {@code doubts} are what must be true for the file to be the one that is meant. */
    record Located(FileEntry file, String where, @Nullable Provenance at, List<Condition> doubts) {}

    /** A path in the program's settings replaces its default paths. */
    List<Located> find(Locator locator, boolean mayNotExistYet) {
        List<Located> found = new ArrayList<>();
        List<Settings.Mention> mentions = settings.paths(locator);
        for (Settings.Mention mention : mentions) {
            // To ssh and sshd, %u is the name of whoever logs in.
            String value = mention.value().endsWith("/%u") ? mention.value().replace("/%u", "/*") : mention.value();
            String path = value.startsWith("~/") ? context.expand(value, homeFromPasswd) : value;
            if (path == null || !(path.startsWith("/") || path.startsWith("*")) || holdsPlaceholder(path)) {
                continue;
            }
            if (locator.children().isEmpty()) {
                addMatches(path.startsWith("/") ? UnixPaths.absolute(path) : path, mention, true, found);
            }
            locator.children()
                    .forEach(child ->
                            addMatches(UnixPaths.join(UnixPaths.absolute(path), child), mention, false, found));
        }
        if (mentions.isEmpty() || locator.operands()) {
            addUsualPlaces(locator, mayNotExistYet, found);
        }
        if (!found.isEmpty()) {
            found.removeIf(located ->
                    Glob.any(locator.except(), UnixPaths.name(located.file().path())));
        }
        return found;
    }

    /** Whether a {@code $x} or {@code %x} in the path is filled in later. Within a mount's own path, they are plain text. */
    private boolean holdsPlaceholder(String path) {
        int last = Math.max(path.lastIndexOf('$'), path.lastIndexOf('%'));
        if (last < 0) {
            return false;
        }
        FileEntry file = context.mounts().resolve(path);
        return file == null || last >= file.mount().path().length();
    }

    private void addUsualPlaces(Locator locator, boolean mayNotExistYet, List<Located> found) {
        for (String usual : locator.paths()) {
            String pattern = context.expand(usual, homeFromPasswd);
            if (pattern != null) {
                addMatches(pattern, BY_DEFAULT, mayNotExistYet, found);
            }
        }
        if (locator.names().isEmpty()) {
            return;
        }
        for (FileEntry file : context.suggestive()) {
            Projection projection = file.projection();
            String key =
                    projection == null || projection.key() == null ? UnixPaths.name(file.path()) : projection.key();
            if (locator.names().contains(key)
                    && found.stream().noneMatch(located -> located.file().path().equals(file.path()))) {
                found.add(new Located(file, "", null, List.of(Premise.USED_AS_NAMED.of(key))));
            }
        }
    }

    private void addMatches(String pattern, Settings.Mention mention, boolean evenIfUnlisted, List<Located> found) {
        int star = pattern.indexOf('*');
        boolean exact = star < 0;
        if (star != 0) {
            FileEntry file =
                    inImageToo ? context.find(pattern) : context.mounts().resolve(pattern);
            if (file != null && exact && ((evenIfUnlisted && !file.inImage()) || file.present())) {
                found.add(new Located(file, mention.where(), mention.at(), mention.doubts()));
            } else if (file != null
                    && file.presence() == FileEntry.Presence.POSSIBLE
                    && file.mount().backing().projected()) {
                found.add(new Located(
                        file,
                        mention.where(),
                        mention.at(),
                        Lists.plus(
                                mention.doubts(),
                                Premise.HOLDS_FILE.of(file.mount().backing().label(), UnixPaths.name(pattern)))));
            }
        }
        if (!exact) {
            addListed(pattern, mention, found);
        }
    }

    private void addListed(String pattern, Settings.Mention mention, List<Located> found) {
        for (FileEntry file : pattern.startsWith("*") && mention == BY_DEFAULT
                ? context.suggestive()
                : Lists.join(context.mounts().matching(pattern), matchingInImage(pattern))) {
            if (Glob.matches(pattern, file.path()) && file.presence() == FileEntry.Presence.PRESENT) {
                found.add(new Located(file, mention.where(), mention.at(), mention.doubts()));
            }
        }
    }

    /** The paths in the image that a program writes: those in its settings, or else its default in this image. */
    List<Located> findInImage(FileRule rule) {
        List<Settings.Mention> told = settings.paths(rule.locator());
        return (told.isEmpty() ? usualPlace(rule) : told)
                .stream()
                        .filter(mention -> PLAIN_PATH.matcher(mention.value()).matches()
                                && context.mounts().inImage(UnixPaths.absolute(mention.value())))
                        .map(mention -> new Located(
                                context.mounts().locate(UnixPaths.absolute(mention.value())),
                                mention.where(),
                                mention.at(),
                                mention.doubts()))
                        .toList();
    }

    /** The program's default path if that lies in a mount, and no setting moves it. */
    List<Located> findUsualInMount(FileRule rule) {
        return (settings.paths(rule.locator()).isEmpty() ? usualPlace(rule) : List.<Settings.Mention>of())
                .stream()
                        .map(mention -> context.mounts().resolve(mention.value()))
                        .filter(Objects::nonNull)
                        .map(file -> new Located(file, "", null, List.of()))
                        .toList();
    }

    /**
     * The program's default path: from the images table or, in an image that was read, the first of the packages'
     * usual paths that exists.
     */
    private List<Settings.Mention> usualPlace(FileRule rule) {
        KnownImage known = context.image().usual();
        Image read = context.image().read();
        Stream<String> byRow =
                Stream.ofNullable(known == null ? null : known.places().get(rule.id()));
        Stream<String> byPackage = read == null
                ? Stream.of()
                : rule.locator().usually().stream()
                        .filter(path -> read.follow(rule.is(FileRule.Trait.DIRECTORY) ? path : UnixPaths.parent(path))
                                .exists());
        return Stream.concat(byRow, byPackage)
                .limit(1)
                .map(path -> new Settings.Mention(path, "", null, List.of(Premise.USUAL_IMAGE.of())))
                .toList();
    }

    private List<FileEntry> matchingInImage(String pattern) {
        Image read = context.image().read();
        if (!inImageToo || read == null) {
            return List.of();
        }
        String directory = UnixPaths.parent(pattern);
        List<String> names = !directory.matches("/[^*]*") || !context.mounts().inImage(directory)
                ? null
                : read.files().names(context.mounts().real(directory));
        return names == null
                ? List.of()
                : names.stream()
                        .filter(name -> Glob.matches(UnixPaths.name(pattern), name))
                        .map(name -> context.mounts().locate(UnixPaths.join(directory, name)))
                        .filter(FileEntry::inImage)
                        .toList();
    }
}
