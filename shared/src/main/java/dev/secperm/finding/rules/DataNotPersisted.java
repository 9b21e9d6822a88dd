package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.Mapping;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A program's data misses the claim that was mounted for it. */
public final class DataNotPersisted implements Rule {
    public static final FindingType TYPE = FindingType.of(
            "data-not-persisted", Severity.WARNING, "a program's data misses the claim that was meant for it");

    private static final Pattern MEANT_FOR_DATA = Pattern.compile("(?i).*(data|\\bdb\\b|/var/lib/).*");

    /** Where the claim belongs. It is the last part of the finding's key. */
    public record Home(String path) {}

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            Finding former = former(container);
            Stream<Finding> others = data(container).entrySet().stream()
                    .map(data -> Optional.ofNullable(covered(container, data.getKey(), data.getValue()))
                            .orElseGet(() -> beside(container, data.getKey(), data.getValue())));
            (former != null
                            ? Stream.of(former)
                            : others.filter(Objects::nonNull).limit(1))
                    .forEach(report);
        }
    }

    /** Each directory that holds data, and how that is known. */
    private static Map<String, Cause> data(ContainerFiles container) {
        Map<String, Cause> data = new LinkedHashMap<>();
        if (!Lists.any(container.mounts().mounts(), mount -> mount.backing().nature() == Backing.Nature.PERSISTENT)) {
            return data;
        }
        for (FileUse use : container.uses()) {
            FileUse.Check check = use.check();
            if (check != null
                    && use.certain()
                    && use.need() == FileUse.Need.WRITE
                    && check.rule().is(FileRule.Trait.DIRECTORY)
                    && !check.rule().is(FileRule.Trait.SCRATCH)) {
                data.putIfAbsent(use.path(), use.cause());
            }
        }
        container
                .dataDirectories()
                .forEach(path -> data.putIfAbsent(
                        path, Cause.assumed("image " + container.container().image() + " keeps its data in " + path)));
        if (data.isEmpty() && container.image().wasRead()) {
            container
                    .image()
                    .volumes()
                    .forEach(path ->
                            data.put(path, Cause.of("a VOLUME is where an image keeps its data", Evidence.SUSPECTED)));
        }
        return data;
    }

    /** containerd mounts a directory of its own at each {@code VOLUME}, unless the pod mounts that very path. */
    private static @Nullable Finding covered(ContainerFiles container, String data, Cause use) {
        Mount mount = container.mounts().mountAbove(data);
        String volume = mount == null || mount.backing().nature() != Backing.Nature.PERSISTENT
                ? null
                : container.mounts().image().volumes().stream()
                        .filter(path -> UnixPaths.within(path, data)
                                && UnixPaths.within(mount.path(), path)
                                && !path.equals(mount.path()))
                        .findFirst()
                        .orElse(null);
        boolean read = container.image().wasRead();
        return mount == null || volume == null
                ? null
                : lost(container, data, mount, volume)
                        .provided(Premise.USUAL_IMAGE.unless(read))
                        .provided(Premise.RUNS_ON_CONTAINERD.of())
                        .because(use)
                        .because(Cause.of(
                                "the image declares VOLUME " + volume, read ? Evidence.OBSERVED : Evidence.ASSUMED))
                        .because(Cause.written(
                                        "the runtime mounts a directory of its own there, over the claim at "
                                                + mount.path(),
                                        mount.spec().node().at())
                                .graded(Evidence.DERIVED))
                        .cure("mount the claim at " + volume + ", or keep the data in another directory of "
                                + mount.path() + "." + precautions(container, mount, volume));
    }

    /** The container's only claim sounds like one for data, and nothing that it runs names it. */
    private static @Nullable Finding beside(ContainerFiles container, String data, Cause use) {
        List<Mount> claims = Lists.filter(
                container.mounts().mounts(),
                mount -> mount.backing().nature() == Backing.Nature.PERSISTENT && !mount.readOnly());
        Mount mount = claims.size() == 1
                        && container.image().wasRead()
                        && container.mounts().inImage(data)
                        && use.evidence() != Evidence.SUSPECTED
                ? claims.get(0)
                : null;
        boolean idle = mount != null
                && container.container().role() == Container.Role.REGULAR
                && MEANT_FOR_DATA
                        .matcher(mount.volume().name() + " " + mount.path())
                        .matches()
                && !UnixPaths.within(data, mount.path())
                && !Lists.any(container.uses(), other -> UnixPaths.within(mount.path(), other.path()));
        return mount == null || !idle
                ? null
                : lost(container, data, mount, data)
                        .provided(Premise.MEANT_FOR_DATA.of(mount.backing().label()))
                        .because(use)
                        .because(Cause.written(
                                "the claim is mounted at " + mount.path()
                                        + ", and no command of the container names that path",
                                mount.spec().node().at()))
                        .cure("mount the claim at " + data + "." + precautions(container, mount, data));
    }

    private static String precautions(ContainerFiles container, Mount mount, String home) {
        return (refusingRoot(container, mount, home) == null
                        ? ""
                        : " Keep the data in a subdirectory: the claim's root may hold lost+found.")
                + " Copy the data out of a running container first.";
    }

    /** The rule by which the program would refuse this mount at {@code home}, as ext4 has lost+found in its root. */
    public static @Nullable FileRule refusingRoot(ContainerFiles container, Mount mount, String home) {
        Stream<FileRule> named = container.uses().stream()
                .filter(use -> use.path().equals(home))
                .map(FileUse::check)
                .filter(Objects::nonNull)
                .map(FileUse.Check::rule);
        // Where a variable can name the directory, it would be among the uses.
        Stream<FileRule> usual = Program.ALL.stream()
                .filter(program -> container.dataDirectories().contains(home)
                        && program.hasImage(container.image().name()))
                .flatMap(program -> program.files().stream())
                .filter(rule -> rule.locator().env().isEmpty());
        return Stream.concat(named, usual)
                .filter(rule -> mount.whole() && rule.is(FileRule.Trait.STARTS_EMPTY))
                .findFirst()
                .orElse(null);
    }

    private static Finding.Draft lost(ContainerFiles container, String data, Mount mount, String home) {
        return Finding.of(
                        TYPE,
                        "the data in " + data + " is lost with the container: it never reaches "
                                + mount.backing().label())
                .about(container, container.mounts().top(mount))
                .keyedBy(new Home(home));
    }

    /** The image has moved its data, and its entrypoint refuses a first start beside a mount at the old place. */
    private static @Nullable Finding former(ContainerFiles container) {
        KnownImage known = container.image().usual();
        String old = known == null ? null : known.formerData();
        Mount mount = old == null ? null : container.mounts().mountAbove(old);
        Mapping node = container.container().node();
        if (known == null
                || mount == null
                || !mount.path().equals(old)
                || node.has("command")
                || node.has("envFrom")
                || Lists.any(node.mappings("env"), variable -> known.env().containsKey(variable.text("name", "")))) {
            return null;
        }
        String home = UnixPaths.parent(mount.path());
        return Finding.of(
                        TYPE,
                        "the container will exit: this release keeps its data outside " + old + ", where "
                                + mount.backing().label() + " is mounted")
                .severity(Severity.ERROR)
                .about(container, container.mounts().top(mount))
                .keyedBy(new Home(home))
                .provided(
                        Premise.USUAL_IMAGE.unless(container.container().image().matches("[^@]*:[0-9].*")))
                .because(Cause.derived("image " + container.container().image() + " keeps its data in a directory of "
                        + home + " that is named after its release"))
                .because(Cause.written(
                                "its entrypoint refuses a first start if the former place is a mount",
                                mount.spec().node().at())
                        .graded(Evidence.DERIVED))
                .cure("mount the volume at " + home + ". Data of an earlier release needs an upgrade first.");
    }
}
