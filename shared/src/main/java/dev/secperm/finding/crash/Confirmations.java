package dev.secperm.finding.crash;

import dev.secperm.crash.Complaint;
import dev.secperm.crash.Complaints;
import dev.secperm.crash.Testimony;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Mapping;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** A complaint confirms the finding that predicts it, which then needs no condition. One that none predicts becomes a finding itself. */
public final class Confirmations {
    private static final Set<FindingType> DENIALS =
            Set.of(FindingType.FILE_UNREADABLE, FindingType.DIRECTORY_UNWRITABLE, FindingType.NOT_EXECUTABLE);

    private Confirmations() {}

    public static List<Finding> addTo(List<Finding> predicted, PodFiles pod, Testimony testimony) {
        List<Finding> findings = new ArrayList<>(predicted);
        for (ContainerFiles container : pod.containers()) {
            for (Complaint complaint : testimony.of(container.container())) {
                int index = IntStream.range(0, findings.size())
                        .filter(i -> predicts(findings.get(i), container, complaint))
                        .findFirst()
                        .orElse(-1);
                if (index >= 0) {
                    findings.set(index, confirmed(findings.get(index), complaint));
                } else if (!complaint.path().isEmpty()) {
                    findings.add(AccessDenied.of(container, complaint));
                }
            }
        }
        return findings.stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
    }

    private static boolean predicts(Finding finding, ContainerFiles container, Complaint complaint) {
        String path = finding.place().path();
        if (path == null || !container.container().name().equals(finding.place().container())) {
            return false;
        }
        return complaint.check() == null
                ? predictsDenial(finding.type(), path, container, complaint)
                : finding.type() == FindingType.PROGRAM_REFUSES && isItsFile(path, container, complaint);
    }

    private static boolean isItsFile(String path, ContainerFiles container, Complaint complaint) {
        return path.equals(complaint.path())
                || (complaint.path().isEmpty()
                        && container.uses().stream()
                                .anyMatch(use -> use.path().equals(path)
                                        && use.check() != null
                                        && use.check().rule()
                                                == Objects.requireNonNull(complaint.check())
                                                        .rule()));
    }

    private static boolean predictsDenial(
            FindingType type, String path, ContainerFiles container, Complaint complaint) {
        Mount mount = container.mounts().mountOf(complaint.path());
        boolean inMount = mount != null && mount == container.mounts().mountOf(path);
        boolean covers = UnixPaths.within(path, complaint.path())
                || UnixPaths.within(complaint.path(), path)
                || Glob.matches(path, complaint.path());
        // A program that sets its directory's mode fails on one that it does not own, before it gets to refuse it.
        if (type == FindingType.PROGRAM_REFUSES) {
            return complaint.type() == Complaint.Type.ALTER && path.equals(complaint.path());
        }
        return inMount
                && covers
                && DENIALS.contains(type)
                && (type == FindingType.DIRECTORY_UNWRITABLE
                        ? complaint.type() != Complaint.Type.READ
                        : complaint.type() != Complaint.Type.ALTER && complaint.type() != Complaint.Type.READ_ONLY);
    }

    private static Finding confirmed(Finding finding, Complaint complaint) {
        FileUse.Check check = complaint.check();
        Severity severity =
                check != null && check.rule().is(FileRule.Trait.WARNS_ONLY) ? Severity.WARNING : Severity.ERROR;
        return new Finding(
                finding.type(),
                severity,
                finding.place(),
                finding.headline(),
                List.of(),
                finding.demand(),
                Lists.plus(finding.because(), complaint.cause()).stream()
                        .distinct()
                        .toList(),
                finding.cure());
    }

    /** A container that keeps failing for no reason that was found must not look healthy. */
    public static List<Unknown> unexplained(Workload pod, List<Finding> findings) {
        return pod.containers().stream()
                .filter(container -> {
                    Mapping status = pod.statusOf(container);
                    return Complaints.failing(status)
                            && (status.mapping("state").has("terminated")
                                    || status.mapping("lastState").has("terminated"))
                            && findings.stream()
                                    .noneMatch(finding -> finding.severity() != Severity.INFO
                                            && container
                                                    .name()
                                                    .equals(finding.place().container()));
                })
                .map(container -> new Unknown(
                        pod.ref(),
                        "why " + container.display() + " fails; nothing that secperm could read names a file",
                        ShellWords.line(List.of(
                                "kubectl", "logs", pod.ref().name(), "-n", pod.namespace(), "-c", container.name()))))
                .toList();
    }
}
