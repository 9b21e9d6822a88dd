package dev.secperm.plugin.output;

import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.FileGroup;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.volumes.ServiceAccountToken;
import dev.secperm.finding.Finding;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A container's mounts, one line each, and on request every file in them. */
record MountText(Page page, ContainerFiles container) {
    private static final int PATH_COLUMN = 6;
    private static final int WIDEST_ALIGNED_PATH = 46;

    /** A mount that a finding has just explained is not listed again, unless all files are wanted. */
    void print(List<Finding> findings, boolean wide) {
        int column = statColumn(
                wide
                        ? Lists.map(container.files(), FileEntry::path)
                        : Lists.map(container.mounts().mounts(), Mount::path));
        List<Finding> serious = Lists.filter(
                findings, finding -> finding.serious() && finding.place().volume() != null);
        Map<String, List<Finding>> ofVolume = serious.stream()
                .filter(finding -> finding.place().container() == null)
                .collect(Collectors.groupingBy(
                        finding -> String.valueOf(finding.place().volume())));
        Map<Mount, List<Finding>> ofMount = new IdentityHashMap<>();
        for (Finding finding : serious) {
            String path = finding.place().path();
            if (path != null
                    && container.container().name().equals(finding.place().container())) {
                ofMount.merge(container.mounts().mountOf(path), List.of(finding), Lists::join);
            }
        }
        for (Mount mount : container.mounts().byPath()) {
            List<Finding> own = ofMount.getOrDefault(mount, List.of());
            List<Finding> trouble =
                    Lists.join(own, ofVolume.getOrDefault(mount.volume().name(), List.of()));
            if (wide || container.mounts().top(mount).predicted() != null) {
                container
                        .files(mount)
                        .forEach(file -> line(
                                file,
                                column,
                                Lists.any(
                                        trouble,
                                        finding -> finding.place().path() == null
                                                || file.path()
                                                        .equals(finding.place().path()))));
            } else if (own.isEmpty() && (!trouble.isEmpty() || !plainToken(mount))) {
                List<FileGroup> files = container.groups(mount);
                line(
                        mount.backing().projected() && files.size() > 1
                                ? files.subList(1, files.size())
                                : files.subList(0, 1),
                        mount.path(),
                        column,
                        !trouble.isEmpty());
            }
        }
    }

    /** The answer to {@code --path}: that path with its causes, then the files below it. */
    void printWithCauses(List<String> paths, List<FileEntry> files) {
        int column = statColumn(Lists.map(files, FileEntry::path));
        for (FileEntry file : files) {
            line(file, column, file.presence() == FileEntry.Presence.MISSING);
            if (paths.contains(file.path())) {
                page.gap();
                new FindingText(page).chain(file.inode().because());
                page.gap();
            }
        }
    }

    static String describe(Stat stat) {
        if (stat.mode().known() == 0 && stat.uid() == null && stat.gid() == null) {
            return "mode and owner unknown";
        }
        return stat.symbolic() + "  " + (stat.mode().exact() == null ? "" : stat.mode() + "  ") + stat.owner();
    }

    private void line(FileEntry file, int column, boolean troubled) {
        line(List.of(new FileGroup(file, 1)), file.path(), column, troubled);
    }

    private void line(List<FileGroup> groups, String path, int column, boolean troubled) {
        List<FileEntry> files = Lists.map(groups, FileGroup::first);
        int count = groups.stream().mapToInt(FileGroup::count).sum();
        FileEntry first = files.get(0);
        Judgement read = Judgement.ALLOWED;
        for (FileEntry file : files) {
            read = read.and(container.can(Access.READ, file));
        }
        Judgement write = first.mount().readOnly() ? null : container.can(Access.WRITE, first);
        boolean known = read.reported() != null && (write == null || write.reported() != null);
        if (troubled || Boolean.FALSE.equals(read.reported())) {
            page.text(Page.Ink.WARNING, "  !");
        } else {
            page.text(known ? Page.Ink.GOOD : Page.Ink.NOTE, known ? "  ok" : "  ?");
        }
        page.padTo(PATH_COLUMN).text(path);
        String facts = first.presence() == FileEntry.Presence.MISSING
                ? "no such file"
                : stats(files) + "  " + access(read, write, count);
        (page.fitsFrom(column, facts) ? page.tab(column) : page.end().padTo(PATH_COLUMN + 2)).text(facts);
        String origin = origin(files, count, path);
        if (!origin.isEmpty()) {
            (page.fits("  " + origin) ? page.text("  ") : page.end().padTo(PATH_COLUMN + 2))
                    .flow(Page.Ink.FAINT, origin, PATH_COLUMN + 2);
        }
        page.end();
    }

    private static String stats(List<FileEntry> files) {
        Stat first = files.get(0).stat();
        if (!Lists.any(files, file -> !file.stat().equals(first))) {
            return describe(first);
        }
        List<Stat> distinct = files.stream().map(FileEntry::stat).distinct().toList();
        return distinct.size() == 2
                ? distinct.get(0) + " and " + distinct.get(1)
                : distinct.size() + " different modes";
    }

    private static String access(Judgement read, @Nullable Judgement write, int files) {
        if (read.reported() == null) {
            return "access unknown";
        }
        String text;
        if (!read.allowed()) {
            text = files > 1 ? "not all readable" : "unreadable";
        } else if (write == null || Boolean.FALSE.equals(write.reported())) {
            text = write == null ? "readable" : "readable, not writable";
        } else {
            text = write.reported() == null ? "readable, maybe not writable" : "writable";
        }
        boolean assumed =
                read.evidence() == Evidence.ASSUMED || (write != null && write.evidence() == Evidence.ASSUMED);
        return assumed ? text + " (assumed)" : text;
    }

    private static String origin(List<FileEntry> files, int count, String path) {
        FileEntry first = files.get(0);
        Stat predicted = first.predicted();
        if (predicted != null) {
            return predicted.equals(first.stat()) ? "observed, as predicted" : "observed; predicted " + predicted;
        } else if (!path.equals(first.mount().path())) {
            return "";
        }
        boolean counted =
                !first.mountPoint() && !Lists.any(files, file -> file.presence() != FileEntry.Presence.PRESENT);
        return first.mount().backing().label() + (counted ? ", " + TextReport.counted(count, "file") : "");
    }

    private static int statColumn(Collection<String> paths) {
        return PATH_COLUMN
                + 2
                + paths.stream()
                        .mapToInt(String::length)
                        .filter(length -> length <= WIDEST_ALIGNED_PATH)
                        .max()
                        .orElse(0);
    }

    /** Nearly every container has the token, and can read it. */
    private boolean plainToken(Mount mount) {
        return mount.volume().name().startsWith(ServiceAccountToken.VOLUME)
                && !Lists.any(
                        container.files(mount),
                        file -> Boolean.FALSE.equals(
                                container.can(Access.READ, file).reported()));
    }
}
