package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Reading;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Capabilities;
import dev.secperm.files.commands.FailedCommand;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.uses.ProgramNeed;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Provenance;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Under {@code runAsNonRoot} the kubelet refuses root, and any image user that is given by name. An entrypoint may fail to leave root, too. */
public final class RootConflict implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "root-conflict",
                    Severity.ERROR,
                    "runAsNonRoot, or a failed switch from root, will stop the container")
            .with(FindingType.Trait.RESTS_ON_IDS);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles files : pod.containers()) {
            Field<Boolean> forbidsRoot =
                    files.container().forbidsRoot(pod.workload().security());
            Finding.Draft draft = forbidsRoot == null ? null : conflict(pod.workload(), files);
            if (draft != null && forbidsRoot != null) {
                report.accept(draft.in(files.container())
                        .at(forbidsRoot.at())
                        .because(Cause.written("runAsNonRoot forbids root, but chooses no other user", forbidsRoot))
                        .cure("set runAsUser to a uid other than 0 that the image can run as."
                                + (files.image().wasRead()
                                        ? "\nor give the image a numeric user: USER "
                                                + Objects.requireNonNullElse(files.serviceUid(), 1000L)
                                        : "")));
            } else {
                checkSwitch(pod, files, report);
            }
        }
    }

    private void checkSwitch(PodFiles pod, ContainerFiles files, Consumer<Finding> report) {
        Identity wanted = files.dropped();
        Mapping context = files.container().securityContext();
        files.failedCommands().stream()
                .map(failed -> ofScript(files, failed))
                .filter(Objects::nonNull)
                .limit(1)
                .forEach(report);
        if (wanted != null && !files.image().wasRead() && Capabilities.maySwitchUser(context) == Truth.NO) {
            Provenance at = context.mapping("capabilities").at();
            report.accept(Finding.of(TYPE, "the container will exit: root may not become " + wanted.display())
                    .in(files.container())
                    .at(at)
                    .provided(Reading.reported(wanted.readings()).conditions())
                    .because(files.identity().uidCause())
                    .because(Cause.written("SETUID or SETGID is dropped, and a switch of user takes both", at))
                    .cure("start the container as " + wanted.display()
                            + " with runAsUser, so that it need not switch."));
        } else {
            Lists.filter(files.needs(), need -> need.kind() == ProgramNeed.Kind.LEAVE_ROOT)
                    .forEach(need -> checkNeed(pod, files, need, report));
        }
    }

    private void checkNeed(PodFiles pod, ContainerFiles files, ProgramNeed need, Consumer<Finding> report) {
        Mapping context = files.container().securityContext();
        // CRI-O leaves SYS_CHROOT out of its defaults.
        List<String> lacking = Lists.filter(
                need.program().asRoot(),
                name -> Capabilities.holds(context, name, !(pod.onOpenShift() && name.equals("SYS_CHROOT")))
                        == Truth.NO);
        if (!lacking.isEmpty()) {
            Provenance at = context.has("capabilities")
                    ? context.mapping("capabilities").at()
                    : files.container().node().at();
            report.accept(Finding.of(
                            TYPE,
                            need.program().name() + " will fail: it starts as root, and cannot leave root without "
                                    + Lists.inWords(lacking))
                    .in(files.container())
                    .at(at)
                    .provided(Reading.reported(files.identity().readings()).conditions())
                    .provided(need.doubts())
                    .because(files.identity().uidCause())
                    .because(need.cause())
                    .because(Cause.written("the container does not have " + String.join(" or ", lacking), at))
                    .cure("start the container as another user than root, so that it need not switch."));
        }
    }

    private Finding.@Nullable Draft conflict(Workload workload, ContainerFiles files) {
        Container container = files.container();
        Identity identity = files.identity();
        String waiting =
                workload.statusOf(container).mapping("state").mapping("waiting").text("message", "");
        boolean certainlyRoot = identity.uidCertain() && identity.credentials().isRoot() == Truth.YES;
        if (waiting.contains("runAsNonRoot") && !certainlyRoot) {
            String why = waiting.contains("non-numeric")
                    ? "the image's user is a name, which it cannot check"
                    : "the image runs as root";
            return Finding.of(TYPE, "the kubelet will not start the container: " + why)
                    .because(Cause.of("the pod's status says so", Evidence.OBSERVED));
        }
        List<Condition> conditions = Premise.USUAL_USER.unless(identity.uidCertain());
        if (identity.credentials().isRoot() == Truth.YES) {
            return Finding.of(TYPE, "the kubelet will not start the container: it would run as root")
                    .provided(conditions)
                    .because(identity.uidCause());
        }
        String name = files.image().userName();
        boolean read = files.image().wasRead();
        if (name != null && (read || !conditions.isEmpty()) && container.runAsUser(workload.security()) == null) {
            return Finding.of(
                            TYPE,
                            "the kubelet will not start the container: the image's user is a name, which it cannot check")
                    .provided(read ? List.of() : conditions)
                    .because(
                            read
                                    ? identity.uidCause()
                                    : Cause.assumed("no runAsUser is set, and " + container.image()
                                            + " usually has USER " + name));
        }
        return null;
    }

    private static @Nullable Finding ofScript(ContainerFiles files, FailedCommand failed) {
        if (failed instanceof FailedCommand.FailedSwitch attempt
                && attempt.command().mustSucceed()) {
            Invocation command = attempt.command();
            String user = attempt.uid() == null ? "another user" : "uid " + attempt.uid();
            boolean root = command.by().credentials().isRoot() != Truth.NO;
            Finding.Draft draft = Finding.of(
                            TYPE,
                            "the container will exit: "
                                    + (root ? "root" : command.by().display()) + " may not become " + user)
                    .at(command.origin().at())
                    .because(command.by().uidCause())
                    .because(command.origin().does("switches to " + user + " with " + command.name()))
                    .because(
                            root
                                    ? Cause.written(
                                            "SETUID or SETGID is dropped, and a switch of user takes both",
                                            files.container()
                                                    .securityContext()
                                                    .mapping("capabilities")
                                                    .at())
                                    : Cause.derived("only root may switch its user, even to itself"));
            return draft.in(files.container())
                    .cure(
                            root
                                    ? "start the container as " + user
                                            + " with runAsUser, if its script then leaves out the switch."
                                    : "have the script switch only if `id -u` is 0, or start the program itself with `command`.");
        } else if (failed instanceof FailedCommand.Refusal refusal && refusal.file() == null) {
            Invocation.Origin origin = refusal.command().origin();
            return Finding.of(
                            TYPE,
                            "the container will exit: its script refuses to run as "
                                    + refusal.test().by().display())
                    .in(files.container())
                    .at(origin.at())
                    .because(refusal.test().by().uidCause())
                    .because(origin.does("exits after a test of its own user"))
                    .cure("run it as the user that it expects, or start the program itself with `command`.");
        }
        return null;
    }
}
