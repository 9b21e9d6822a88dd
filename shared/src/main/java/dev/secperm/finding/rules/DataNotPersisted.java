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
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Mapping;
import dev.secperm.workload.UnixPaths;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A well-known image's data misses the claim that was mounted for it. */
public final class DataNotPersisted implements Rule {
    public static final FindingType TYPE = FindingType.of(
            "data-not-persisted", Severity.WARNING, "a program's data misses the claim that was meant for it");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            for (FileUse use : container.uses()) {
                Optional.ofNullable(
                                use.check() != null
                                                && use.certain()
                                                && use.check().rule().is(FileRule.Trait.DIRECTORY)
                                                && use.need() == FileUse.Need.WRITE
                                                && !use.check().rule().is(FileRule.Trait.SCRATCH)
                                        ? covered(container, use.path(), use.cause())
                                        : null)
                        .ifPresent(report);
            }
            container
                    .dataDirectories()
                    .forEach(path -> Optional.ofNullable(covered(
                                    container,
                                    path,
                                    Cause.assumed(
                                            "image " + container.container().image() + " keeps its data in " + path)))
                            .ifPresent(report));
            Optional.ofNullable(former(container)).ifPresent(report);
        }
    }

    /** containerd mounts a directory of its own at each {@code VOLUME}, unless the pod mounts that very path. */
    private static @Nullable Finding covered(ContainerFiles container, String data, Cause use) {
        Mount mount = container.mounts().mountOf(data);
        String volume = mount == null || mount.backing().nature() != Backing.Nature.PERSISTENT
                ? null
                : container.mounts().image().volumes().stream()
                        .filter(path -> UnixPaths.within(path, data)
                                && UnixPaths.within(mount.path(), path)
                                && !path.equals(mount.path()))
                        .findFirst()
                        .orElse(null);
        return mount == null || volume == null
                ? null
                : Finding.of(
                                TYPE,
                                "the data in " + data + " is lost with the container: it never reaches "
                                        + mount.backing().label())
                        .about(container, container.mounts().top(mount))
                        .keyedBy(volume)
                        .provided(Premise.USUAL_IMAGE.of())
                        .provided(Premise.RUNS_ON_CONTAINERD.of())
                        .because(use)
                        .because(Cause.assumed("the image declares VOLUME " + volume))
                        .because(Cause.written(
                                        "the runtime mounts a directory of its own there, over the claim at "
                                                + mount.path(),
                                        mount.spec().node().at())
                                .graded(Evidence.DERIVED))
                        .cure("mount the claim at " + volume + ", or keep the data in another directory of "
                                + mount.path() + ". Copy the data out of a running container first.");
    }

    /** The image has moved its data, and its entrypoint refuses a first start beside a mount at the old place. */
    private static @Nullable Finding former(ContainerFiles container) {
        KnownImage known = container.mounts().mounts().isEmpty()
                ? null
                : KnownImage.find(ImageName.parse(container.container().image()));
        String old = known == null ? null : known.formerData();
        Mount mount = old == null ? null : container.mounts().mountOf(old);
        Mapping node = container.container().node();
        if (known == null
                || mount == null
                || !mount.path().equals(old)
                || node.has("command")
                || node.has("envFrom")
                || Lists.any(node.mappings("env"), variable -> known.env().containsKey(variable.text("name", "")))) {
            return null;
        }
        return Finding.of(
                        TYPE,
                        "the container will exit: this release keeps its data outside " + old + ", where "
                                + mount.backing().label() + " is mounted")
                .severity(Severity.ERROR)
                .about(container, container.mounts().top(mount))
                .provided(
                        Premise.USUAL_IMAGE.unless(container.container().image().matches("[^@]*:[0-9].*")))
                .because(Cause.derived("image " + container.container().image() + " sets "
                        + known.env().entrySet().stream()
                                .map(variable -> variable.getKey() + " to " + variable.getValue())
                                .collect(Collectors.joining(" and "))))
                .because(Cause.written(
                                "its entrypoint refuses a first start if the former place is a mount",
                                mount.spec().node().at())
                        .graded(Evidence.DERIVED))
                .cure("mount the volume at " + UnixPaths.parent(old)
                        + ". Data of an earlier release needs an upgrade first.");
    }
}
