package dev.secperm.finding.crash;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.FileError;
import dev.secperm.crash.FileErrors;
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
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Mapping;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A complaint confirms the finding that predicts it, which then needs no condition. One that none predicts becomes a finding itself. */
public final class Confirmations {

    private Confirmations() {}

    public static List<Finding> addTo(List<Finding> predicted, PodFiles pod, CrashEvidence evidence) {
        List<Finding> findings = new ArrayList<>(predicted);
        for (ContainerFiles container : pod.containers()) {
            for (FileError fileError : evidence.of(container.container())) {
                int index = IntStream.range(0, findings.size())
                        .filter(i -> predicts(findings.get(i), container, fileError))
                        .findFirst()
                        .orElse(-1);
                if (index >= 0) {
                    findings.set(index, confirmed(findings.get(index), fileError));
                } else if (!fileError.path().isEmpty()) {
                    findings.add(AccessDenied.of(container, fileError));
                }
            }
        }
        return findings.stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
    }

    private static boolean predicts(Finding finding, ContainerFiles container, FileError fileError) {
        String path = finding.place().path();
        if (path == null || !container.container().name().equals(finding.place().container())) {
            return false;
        }
        return fileError.check() == null
                ? predictsDenial(finding.type(), path, container, fileError)
                : finding.type() == ProgramRefuses.TYPE && isItsFile(path, container, fileError);
    }

    private static boolean isItsFile(String path, ContainerFiles container, FileError fileError) {
        return path.equals(fileError.path())
                || (fileError.path().isEmpty()
                        && container.uses().stream()
                                .anyMatch(use -> use.path().equals(path)
                                        && use.check() != null
                                        && use.check().rule()
                                                == Objects.requireNonNull(fileError.check())
                                                        .rule()));
    }

    private static boolean predictsDenial(
            FindingType type, String path, ContainerFiles container, FileError fileError) {
        Mount mount = container.mounts().mountOf(fileError.path());
        boolean inMount = mount == container.mounts().mountOf(path);
        boolean covers = UnixPaths.within(path, fileError.path())
                || UnixPaths.within(fileError.path(), path)
                || Glob.matches(path, fileError.path());
        // A program that sets its directory's mode fails on one that it does not own, before it gets to refuse it.
        if (type == ProgramRefuses.TYPE) {
            return fileError.type() == FileError.Type.ALTER && path.equals(fileError.path());
        }
        boolean change = fileError.type() == FileError.Type.ALTER || fileError.type() == FileError.Type.READ_ONLY;
        return inMount
                && covers
                && (type.is(FindingType.Trait.WRITE_DENIAL)
                        ? fileError.type() != FileError.Type.READ
                        : type.is(FindingType.Trait.READ_DENIAL) && !change);
    }

    private static Finding confirmed(Finding finding, FileError fileError) {
        FileUse.Check check = fileError.check();
        Severity severity =
                check != null && check.rule().is(FileRule.Trait.WARNS_ONLY) ? Severity.WARNING : Severity.ERROR;
        return finding.confirmed(severity, fileError.cause());
    }

    /** A container that keeps failing for no reason that was found must not look healthy. */
    public static List<Unknown> unexplained(PodFiles files, List<Finding> findings) {
        Workload pod = files.workload();
        List<Unknown> crashes = unexplainedCrashes(pod, findings);
        return files.stuck() == null
                        || !crashes.isEmpty()
                        || Lists.any(findings, finding -> finding.severity() == Severity.ERROR)
                ? crashes
                : List.of(new Unknown(
                        pod.ref(),
                        "why it is stuck in " + files.stuck()
                                + "; that is no matter of files or bindings that secperm can see",
                        ShellWords.line(
                                List.of("kubectl", "describe", "pod", pod.ref().name(), "-n", pod.namespace()))));
    }

    private static List<Unknown> unexplainedCrashes(Workload pod, List<Finding> findings) {
        return pod.containers().stream()
                .filter(container -> {
                    Mapping status = pod.statusOf(container);
                    return FileErrors.failing(status)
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
