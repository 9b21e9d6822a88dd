package dev.secperm.finding.crash;

import dev.secperm.admission.request.Remark;
import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.FileError;
import dev.secperm.crash.FileErrors;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.rules.MountConflict;
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.finding.rules.RemountWidens;
import dev.secperm.finding.rules.SubPathMissing;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Mapping;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Matches a container's error messages with the predicted findings. A message that a finding predicts confirms it, and
 * removes its conditions. Any other message becomes a finding of its own.
 */
public final class Confirmations {

    private Confirmations() {}

    public static List<Finding> addTo(
            List<Finding> predicted, PodFiles pod, CrashEvidence evidence, List<Remark.NotEvaluated> unseen) {
        List<Finding> findings = new ArrayList<>(predicted);
        for (ContainerFiles container : pod.containers()) {
            Set<Object> told = new HashSet<>();
            for (FileError error : evidence.of(container)) {
                int index = indexOf(predicted, container, error);
                FileUse.Check check = error.check();
                if (check != null && error.type() == FileError.Type.NOT_EMPTY) {
                    OccupiedDirectory.addTo(findings, index, container, error, check);
                } else if (index >= 0) {
                    findings.set(index, confirmed(findings.get(index), error));
                } else if (check != null && error.absolute()) {
                    findings.add(UnforeseenRefusal.of(container, error, check, unseen));
                } else if (check == null
                        && (evidence.pasted() || surelyOfAFile(error))
                        && told.add(List.of(error.type(), UnixPaths.parent("/" + error.path())))) {
                    findings.add(AccessDenied.of(container, error));
                }
            }
        }
        return findings.stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .toList();
    }

    /** A bare denial can also be that of a port or a signal. */
    private static boolean surelyOfAFile(FileError error) {
        return !error.path().isEmpty() || error.type() != FileError.Type.DENIED;
    }

    /**
     * The index of the finding that predicts an error; else -1. An error without a path matches only if just one
     * finding fits.
     */
    public static int indexOf(List<Finding> findings, ContainerFiles container, FileError error) {
        int[] fitting = IntStream.range(0, findings.size())
                .filter(i -> error.type() == FileError.Type.NOT_EMPTY
                        ? OccupiedDirectory.predicts(findings.get(i), container, error)
                        : predicts(findings.get(i), container, error))
                .toArray();
        return fitting.length == 0 || (fitting.length > 1 && error.path().isEmpty() && error.check() == null)
                ? -1
                : fitting[0];
    }

    private static boolean predicts(Finding finding, ContainerFiles container, FileError fileError) {
        String path = finding.place().path();
        if (fileError.type() == FileError.Type.MOUNT) {
            return finding.type() == MountConflict.TYPE
                    || (finding.type() == SubPathMissing.TYPE
                            && fileError.path().equals(path));
        } else if (finding.type() == RemountWidens.TYPE) {
            return fileError.check() != null && path != null && path.equals(fileError.path());
        } else if (path == null
                || !container.container().name().equals(finding.place().container())) {
            return false;
        } else if (fileError.check() == null && fileError.path().isEmpty()) {
            return mayBeIt(finding, fileError.type());
        } else if (!fileError.absolute() && fileError.check() == null) {
            return false;
        }
        return fileError.check() == null
                ? predictsDenial(finding.type(), path, container, fileError)
                : finding.type() == ProgramRefuses.TYPE && isItsFile(path, container, fileError);
    }

    /** Whether a finding could be the cause of a denial that names no path. */
    private static boolean mayBeIt(Finding finding, FileError.Type denial) {
        return finding.serious()
                && (finding.type().is(FindingType.Trait.WRITE_DENIAL)
                        || (finding.type().is(FindingType.Trait.READ_DENIAL) && denial == FileError.Type.DENIED));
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
        String denied = container.mounts().real(fileError.path());
        boolean inMount =
                container.mounts().mountOf(denied) == container.mounts().mountOf(path);
        boolean covers = UnixPaths.within(path, denied) || UnixPaths.within(denied, path) || Glob.matches(path, denied);
        // A program that sets its directory's mode fails on one that it does not own, before it gets to refuse it.
        if (type == ProgramRefuses.TYPE) {
            return fileError.type() == FileError.Type.ALTER
                    ? path.equals(denied)
                    : fileError.type() != FileError.Type.READ_ONLY && covers;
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
                        "why it is stuck in " + files.stuck() + "; secperm sees no cause in its files or bindings",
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
