package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.ShellWords;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.StartFailure;
import dev.secperm.files.commands.FailedCommand;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.MissingSource;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.knowledge.FileRule;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.snapshot.NearMiss;
import dev.secperm.workload.Container;
import dev.secperm.workload.Volume;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An object or key that a volume needs is absent, or a command names a file that its volume does not hold. */
public final class SourceMissing implements Rule {
    public static final FindingType TYPE = FindingType.of(
            "source-missing",
            Severity.ERROR,
            "a Secret, ConfigMap, claim, key, host path or service account is not there");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (VolumeState volume : pod.volumes()) {
            volume.backing()
                    .missingSources()
                    .forEach(missing -> report.accept(ofMissing(missing, "volume " + volume.name())
                            .onVolume(volume.name())
                            .cure(help(missing))));
        }
        Set<List<@Nullable Object>> reported = new HashSet<>();
        for (StartFailure failure : pod.startFailures()) {
            if (failure instanceof StartFailure.Missing missing
                    && reported.add(Arrays.asList(
                            missing.source().object(), missing.source().key()))) {
                Container container = missing.container();
                report.accept(ofMissing(
                                missing.source(),
                                container == null ? "the pod" : "a variable of " + container.display())
                        .keyedBy(Arrays.asList(
                                missing.source().object(), missing.source().key()))
                        .cure(help(missing.source())));
            } else if (failure instanceof StartFailure.Unmountable unmountable
                    && !Lists.any(
                            pod.volumes(),
                            volume -> volume.name().equals(unmountable.volume().name())
                                    && !volume.backing().missingSources().isEmpty())) {
                report.accept(ofEvent(unmountable.volume()));
            }
        }
        for (ContainerFiles container : pod.containers()) {
            for (FailedCommand failed : container.failedCommands()) {
                if (failed instanceof FailedCommand.CopiedLink copied) {
                    report.accept(ofLink(container, copied));
                }
            }
            checkUses(pod, container, report);
        }
    }

    private void checkUses(PodFiles pod, ContainerFiles container, Consumer<Finding> report) {
        Set<String> reported = new HashSet<>();
        for (FileUse use : container.uses()) {
            FileEntry file = container.fileOf(use);
            boolean needed = use.certain()
                    && !file.inImage()
                    && (use.need() == FileUse.Need.READ || use.need() == FileUse.Need.EXECUTE);
            if (needed
                    && file.presence() == FileEntry.Presence.MISSING
                    && !file.mount().createdByKubelet()
                    && !file.path().contains("*")
                    && !container.optionalFiles().contains(file.path())
                    && !container.mounts().hidden(file.mount(), file.path())
                    && reported.add(file.path())) {
                report.accept(ofUse(container, use, file));
            } else if (needed && neverMade(pod, container, use) && reported.add(file.path())) {
                report.accept(Finding.of(
                                TYPE,
                                file.path() + " will not exist: no container puts it into "
                                        + file.mount().backing().label())
                        .about(container, file)
                        .at(use.cause().source())
                        .provided(Premise.NOT_MADE_BY_IMAGE.of())
                        .because(use.cause())
                        .because(Cause.derived("an emptyDir starts empty, and no other container mounts this one"))
                        .cure("have an init container copy it there, or mount the Secret that holds it."));
            }
        }
    }

    private Finding ofLink(ContainerFiles container, FailedCommand.CopiedLink copied) {
        Invocation.Origin origin = copied.command().origin();
        FileEntry link = copied.file();
        return Finding.of(TYPE, "the copy of " + link.path() + " will be a link that leads nowhere")
                .severity(Severity.WARNING)
                .about(container, link)
                .at(origin.at())
                .provided(Premise.SCRIPT_GETS_THERE.unless(!copied.command().conditional()))
                .because(Cause.derived("each name at the top of "
                        + link.mount().backing().label() + " is a link into its directory ..data"))
                .because(origin.does("runs cp with a flag that keeps links"))
                .cure("add -L to the cp, so that it copies what the links lead to.");
    }

    /** A command of the user's own may make the file first, and so may an image that is not known. */
    private static boolean neverMade(PodFiles pod, ContainerFiles container, FileUse use) {
        FileEntry file = container.fileOf(use);
        Mapping node = container.container().node();
        return use.check() != null
                && !use.check().rule().is(FileRule.Trait.CREATES)
                && !use.check().rule().is(FileRule.Trait.DIRECTORY)
                && use.cause().source() != null
                && file.presence() == FileEntry.Presence.POSSIBLE
                && pod.emptyFor(container, file.mount())
                && !node.has("command")
                && node.texts("args").stream().noneMatch(word -> word.endsWith("sh"))
                && container.image().usual() != null;
    }

    private static Finding ofEvent(Volume volume) {
        boolean onNode = volume.type().equals("hostPath");
        String what = onNode
                ? "the node has no " + volume.source().text("type", "file") + " at "
                        + volume.source().text("path", "")
                : "an object or key of volume " + volume.name() + " does not exist";
        return Finding.of(TYPE, "the pod will not start: " + what)
                .onVolume(volume.name())
                .at(volume.source().at())
                .because(Cause.written(
                        "volume " + volume.name() + " asks for it",
                        volume.source().at()))
                .because(Cause.of("a FailedMount event says so", Evidence.OBSERVED))
                .cure(
                        onNode
                                ? "make it on the node, correct the path or its type, or keep the pod to the nodes that have it. With type DirectoryOrCreate the kubelet makes an empty directory."
                                : "`kubectl describe pod` names it. Create it, or correct the name.");
    }

    private static Finding.Draft ofMissing(MissingSource missing, String asker) {
        String object = missing.object().display();
        String fact = missing.key() == null ? object + " does not exist" : object + " has no key " + missing.key();
        return Finding.of(
                        TYPE, "the pod will not start: " + (missing.certain() ? fact : object + " is not in the input"))
                .at(missing.written().at())
                .provided(Premise.NOT_IN_CLUSTER.unless(missing.certain()))
                .because(Cause.written(asker + " asks for it", missing.written()))
                .because(Cause.of(fact, missing.certain() ? Evidence.OBSERVED : Evidence.SUSPECTED)
                        .in(missing.object()));
    }

    private static String help(MissingSource missing) {
        ObjectRef namesake = missing.namesake();
        String meant = missing.meant() != null
                ? "did you mean " + missing.meant() + "? If not, "
                : namesake != null
                        ? "did you mean " + namesake.display()
                                + ", which a pod in another namespace cannot use? If not, "
                        : "";
        boolean mayBeOptional = List.of(Kind.SECRET.title(), Kind.CONFIG_MAP.title())
                .contains(missing.object().kind());
        return meant
                + (missing.key() == null ? creation(missing.object()) : "add the key")
                + (mayBeOptional ? ", or set optional: true if the pod can do without." : ".");
    }

    /** An account needs no content, so the whole command is known. */
    private static String creation(ObjectRef object) {
        if (!object.kind().equals(Kind.SERVICE_ACCOUNT.title())) {
            return "create it";
        }
        return "create it with `kubectl create serviceaccount " + ShellWords.quote(object.name())
                + (object.namespace().isEmpty() ? "" : " -n " + ShellWords.quote(object.namespace())) + "`";
    }

    private Finding ofUse(ContainerFiles container, FileUse use, FileEntry file) {
        VolumeState volume = file.mount().volume();
        String name = String.valueOf(file.mount().inVolume(file.path()));
        String meant = NearMiss.among(volume.entries().keySet(), name);
        boolean merelyNamed = use.check() == null && use.need() == FileUse.Need.READ;
        return Finding.of(
                        TYPE,
                        file.path() + " will not exist: " + volume.backing().label() + " has no " + name)
                .about(container, file)
                .at(use.cause().source())
                .provided(Premise.FILE_NEEDED.unless(!merelyNamed))
                .because(use.cause())
                .because(Cause.derived(
                        "the volume holds " + Names.of(volume.entries().keySet())))
                .cure((meant == null ? "" : "did you mean " + meant + "? If not, ") + "add " + name
                        + " to the volume, or name one of its files.");
    }
}
