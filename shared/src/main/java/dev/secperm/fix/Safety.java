package dev.secperm.fix;

import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.fix.proof.FileChange;
import dev.secperm.fix.proof.Trial;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Placeholders;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Volume;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The last word on whether a fix is safe: it may not change what the pod reads, stores or may do, beyond the cure itself. A cure
 * states the risks that it knows of. This finds those of a cure that states none, from what the edit really does.
 */
public final class Safety {
    /** A safe fix writes no other field. In particular it names no other Secret, ConfigMap, key, subPath or claim. */
    private static final Set<String> HARMLESS_FIELDS =
            Set.of("mode", "defaultmode", "fsgroup", "fsgroupchangepolicy", "runasgroup");

    private static final int GROUP_READ = 0040;
    private static final int OTHERS_READ = 0004;

    private Safety() {}

    /** Whether the workload comes to harm between the two reports. A cure may take away access that was given by accident. */
    public static boolean harms(Engine engine, WorkloadReport before, WorkloadReport after) {
        Trial trial = new Trial(engine, before, after);
        return Lists.any(trial.delta().regressions(), Finding::worthFixing)
                || (trial.delta().cured().isEmpty() && trial.unharmed().truth() == Truth.NO);
    }

    /** The risk of overwriting a placeholder such as {@code ${FS_GROUP}}. Any fix can have it, whatever else its cure states. */
    public static List<String> placeholders(List<Difference> changes) {
        return Lists.any(changes, change -> change.value() != null && Placeholders.within(change.previous()))
                ? List.of("it writes a fixed value over a placeholder")
                : List.of();
    }

    /** {@code asWritten} is for an edit that only makes the manifest mean what its author wrote. Empty if the edit is safe. */
    static List<String> risks(Trial trial, List<Difference> changes, boolean asWritten) {
        return Stream.<Supplier<Optional<String>>>of(
                        () -> otherField(changes),
                        () -> asWritten ? Optional.empty() : openedSecret(trial),
                        () -> newGroup(trial),
                        () -> slowerMount(trial),
                        () -> lostRead(trial))
                .flatMap(check -> check.get().stream())
                .limit(1)
                .toList();
    }

    private static Optional<String> otherField(List<Difference> changes) {
        return changes.stream()
                .flatMap(Difference::leaves)
                .filter(leaf -> !(leaf.value() instanceof Mapping || leaf.previous() instanceof Mapping))
                .sorted(Comparator.comparing(leaf -> leaf.value() == null))
                .map(leaf -> Lists.filter(leaf.path().steps(), step -> !step.matches("[0-9]+")))
                .map(steps -> steps.get(steps.size() - 1))
                .filter(field -> !HARMLESS_FIELDS.contains(field.toLowerCase(Locale.ROOT)))
                .findFirst()
                .map(field -> field + " takes effect, which changes what the pod reads or may do");
    }

    /** A Secret may be opened to a container that is certain to be denied it now, and to nobody else. */
    private static Optional<String> openedSecret(Trial trial) {
        Set<List<@Nullable String>> needed = trial.delta().cured().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .map(finding -> Arrays.asList(
                        finding.place().container(), finding.place().volume()))
                .collect(Collectors.toSet());
        for (FileChange change : trial.changes()) {
            FileEntry after = change.after();
            Mount mount = change.before().mount();
            String container = change.was().container().name();
            if (after == null
                    || after.stat().directory()
                    || !holdsSecret(mount.volume().volume())) {
                continue;
            }
            if (gains(change, OTHERS_READ)) {
                return Optional.of("every user in the container can read " + after.path());
            }
            boolean newReader = !change.was().can(Access.READ, change.before()).allowed()
                    && change.now().can(Access.READ, after).allowed();
            if (!needed.contains(Arrays.asList(container, mount.volume().name()))
                    && (newReader || gains(change, GROUP_READ))) {
                return Optional.of("more processes in container " + container + " can read "
                        + mount.backing().label() + ", which is not known to be needed");
            }
        }
        return Optional.empty();
    }

    private static boolean holdsSecret(Volume volume) {
        return volume.type().equals("secret")
                || (volume.type().equals("projected")
                        && Lists.any(volume.source().mappings("sources"), source -> source.has("secret")));
    }

    private static boolean gains(FileChange change, int bit) {
        return change.before().stat().mode().hasAll(bit) != Truth.YES
                && Objects.requireNonNull(change.after()).stat().mode().hasAll(bit) == Truth.YES;
    }

    /** A group opens whatever belongs to it on the node and on shared storage. */
    private static Optional<String> newGroup(Trial trial) {
        return trial.changes().stream()
                .filter(change -> change.before().mountPoint()
                        && lasting(change.before().mount().backing())
                        && !change.was()
                                .identity()
                                .knownGroups()
                                .containsAll(change.now().identity().knownGroups()))
                .findFirst()
                .map(change -> "container " + change.was().container().name()
                        + " joins a group, and gets whatever that may do in "
                        + change.before().mount().backing().label());
    }

    private static Optional<String> slowerMount(Trial trial) {
        boolean dropped = trial.before().workload().security().onRootMismatch()
                && !trial.after().workload().security().onRootMismatch();
        return trial.before().files().volumes().stream()
                .map(VolumeState::backing)
                .filter(backing -> dropped && backing.nature() == Backing.Nature.PERSISTENT)
                .findFirst()
                .map(backing -> "if an fsGroup is ever applied to " + backing.label()
                        + ", each mount changes every file on it");
    }

    private static Optional<String> lostRead(Trial trial) {
        return trial.changes().stream()
                .filter(change -> change.after() != null
                        && change.was().can(Access.READ, change.before()).allowed()
                        && !change.now()
                                .can(Access.READ, Objects.requireNonNull(change.after()))
                                .allowed())
                .findFirst()
                .map(change -> "container " + change.was().container().name() + " may no longer be able to read "
                        + change.before().path());
    }

    private static boolean lasting(Backing backing) {
        return backing.nature() == Backing.Nature.HOST
                || backing.nature() == Backing.Nature.PERSISTENT
                || backing.nature() == Backing.Nature.FIXED;
    }
}
