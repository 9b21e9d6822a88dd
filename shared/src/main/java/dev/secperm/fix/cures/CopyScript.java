package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Mode;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.files.volumes.Projection;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.finding.Finding;
import dev.secperm.finding.rules.ModeWidened;
import dev.secperm.knowledge.FileRule;
import dev.secperm.manifest.Field;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Volume;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shell lines of a private copy. They can run twice, as they do when a node restarts a pod's init containers. */
record CopyScript(ContainerFiles files, Mount mount, Finding finding) {
    static final String FROM = "/secperm/from";
    static final String TO = "/secperm/to";

    /**
     * The subPath of the emptyDir that the program mounts. A program that checks its directory gets a subdirectory,
     * since an emptyDir's root is open to all.
     */
    String subPath() {
        boolean checksDirectory = files.uses().stream()
                .anyMatch(use -> use.check() != null
                        && files.fileOf(use).mount() == mount
                        && (use.check().rule().is(FileRule.Trait.DIRECTORY)
                                || !use.check().rule().parents().isEmpty()));
        return !mount.whole() ? UnixPaths.name(String.valueOf(mount.subPath())) : checksDirectory ? "files" : "";
    }

    String text() {
        Set<String> lines = new LinkedHashSet<>();
        String target = UnixPaths.join(TO, subPath());
        String source = UnixPaths.join(FROM, String.valueOf(mount.subPath()));
        boolean directory = mount.top().inode().stat().directory();
        Map<String, Integer> modes = modes();
        if (directory && !subPath().isEmpty()) {
            lines.add(command("mkdir", "-p", target));
            lines.add(command("chmod", "0700", target));
        }
        if (directory) {
            copyAll(source, target, lines);
        }
        modes.forEach((name, mode) -> {
            if (name.startsWith(".") || !directory || !globSuffices()) {
                lines.add(command("cp", "-fL", UnixPaths.join(source, name), UnixPaths.join(target, name)));
            }
            lines.add(command("chmod", Mode.octal(mode), UnixPaths.join(target, name)));
        });
        // The runtime cannot make a mount point inside a read-only mount.
        files.mounts().mounts().stream()
                .filter(inner -> files.mounts().around(inner) == mount)
                .forEach(inner -> lines.add(command(
                        "mkdir",
                        "-p",
                        UnixPaths.join(target, String.valueOf(UnixPaths.below(mount.path(), inner.path()))))));
        return String.join("\n", lines) + "\n";
    }

    private void copyAll(String source, String target, Set<String> lines) {
        if (unsure()) {
            lines.add("for f in " + quote(source) + "/* " + quote(source)
                    + "/.[!.]*; do [ ! -e \"$f\" ] || cp -fRL \"$f\" " + quote(target) + "/; done");
            VolumeState.Entry unnamed = mount.volume().unnamed();
            Projection projection = unnamed == null ? null : unnamed.projection();
            Field<Long> declared = projection == null ? null : projection.declared();
            if (finding.type() == ModeWidened.TYPE && declared != null) {
                lines.add("for f in " + quote(target) + "/* " + quote(target) + "/.[!.]*; do [ ! -f \"$f\" ] || chmod "
                        + Mode.octal(declared.value()) + " \"$f\"; done");
            }
            return;
        }
        if (globSuffices()) {
            lines.add("cp -fL " + quote(source) + "/* " + quote(target) + "/");
        }
        for (String name :
                names().filter(name -> name.startsWith(".") || !globSuffices()).toList()) {
            if (name.contains("/")) {
                lines.add(command("mkdir", "-p", UnixPaths.join(target, UnixPaths.parent(name))));
            }
            lines.add(command("cp", "-fL", UnixPaths.join(source, name), UnixPaths.join(target, name)));
        }
    }

    /** Whether the volume may hold other files than those that are known. */
    private boolean unsure() {
        return mount.volume().unnamed() != null || optional();
    }

    /**
     * Whether the volume has an optional source. The pod then starts without that source, but a copy that names its
     * file fails.
     */
    boolean optional() {
        Volume volume = mount.volume().volume();
        return Lists.plus(DeclaredMode.projections(volume), volume.source()).stream()
                .anyMatch(source -> source.isTrue("optional"));
    }

    /** A glob also takes keys that are added later, but fails on a directory or if nothing matches. */
    private boolean globSuffices() {
        return !unsure()
                && names().noneMatch(name -> name.contains("/"))
                && names().anyMatch(name -> !name.startsWith("."));
    }

    private Stream<String> names() {
        return projected().map(this::name);
    }

    private Stream<FileEntry> projected() {
        return files.files(mount).stream()
                .filter(file -> file.projection() != null && !file.path().endsWith("/*"));
    }

    private String name(FileEntry file) {
        return String.valueOf(UnixPaths.below(mount.path(), file.path()));
    }

    /** The files that get a mode of their own: all that a program checks, runs or writes, or that were widened. */
    private Map<String, Integer> modes() {
        Map<String, Integer> modes = new TreeMap<>();
        projected().forEach(file -> {
            Field<Long> declared = Objects.requireNonNull(file.projection()).declared();
            List<FileUse> uses = files.uses().stream()
                    .filter(use -> use.path().equals(file.path()))
                    .toList();
            boolean checked = Lists.any(uses, use -> use.check() != null);
            // A program may have workers of another user, who must go on reading what they could.
            int readers = checked ? 0 : file.stat().mode().bits() & 0044;
            if (uses.stream().anyMatch(use -> use.need() == FileUse.Need.EXECUTE)) {
                modes.put(name(file), 0700 | readers | readers >> 2);
            } else if (finding.type() == ModeWidened.TYPE && declared != null) {
                modes.put(name(file), declared.value().intValue());
            } else if (file.path().equals(finding.place().path())
                    || checked
                    || Lists.any(uses, use -> use.need() != FileUse.Need.READ)) {
                boolean asAsked = declared != null
                        && declared.value() == 0400
                        && !Lists.any(uses, use -> use.need() != FileUse.Need.READ);
                modes.put(name(file), (asAsked ? 0400 : 0600) | readers);
            }
        });
        return modes;
    }

    private static String command(String... words) {
        return Stream.of(words).map(CopyScript::quote).collect(Collectors.joining(" "));
    }

    /** Kubernetes expands {@code $(NAME)} in a command before the shell sees it. */
    static String quote(String word) {
        return ShellWords.quote(word).replace("$", "$$");
    }
}
