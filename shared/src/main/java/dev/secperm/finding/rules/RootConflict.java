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
import dev.secperm.files.identity.Identity;
import dev.secperm.files.uses.RootNeed;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Provenance;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.List;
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
                        .cure("set runAsUser to a uid other than 0 that the image can run as."));
            } else {
                checkSwitch(pod, files, report);
            }
        }
    }

    private void checkSwitch(PodFiles pod, ContainerFiles files, Consumer<Finding> report) {
        Identity wanted = files.dropped();
        Mapping context = files.container().securityContext();
        if (wanted != null && Capabilities.maySwitchUser(context) == Truth.NO) {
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
            files.rootNeeds().forEach(need -> checkNeed(pod, files, need, report));
        }
    }

    private void checkNeed(PodFiles pod, ContainerFiles files, RootNeed need, Consumer<Finding> report) {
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
                                    + String.join(" and ", lacking))
                    .in(files.container())
                    .at(at)
                    .provided(Reading.reported(files.identity().readings()).conditions())
                    .provided(need.doubts())
                    .because(files.identity().uidCause())
                    .because(Cause.derived("as root, " + need.program().name()
                            + " itself switches to another user, which takes the capabilities "
                            + String.join(", ", need.program().asRoot())))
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
        KnownImage known = KnownImage.find(ImageName.parse(container.image()));
        if (known != null
                && known.userName() != null
                && !conditions.isEmpty()
                && identity.uidCause().field() == null) {
            return Finding.of(
                            TYPE,
                            "the kubelet will not start the container: the image's user is a name, which it cannot check")
                    .provided(conditions)
                    .because(Cause.assumed(
                            "no runAsUser is set, and " + container.image() + " usually has USER " + known.userName()));
        }
        return null;
    }
}
