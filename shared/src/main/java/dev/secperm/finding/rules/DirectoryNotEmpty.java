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
import dev.secperm.finding.Advice;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.knowledge.FileRule;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A database is to be set up in the root of a disk, where ext4 keeps lost+found. No edit cures this, since a move to a subdirectory would
 * hide a database that is there already.
 */
public final class DirectoryNotEmpty implements Rule {
    public static final FindingType TYPE = FindingType.of(
            "directory-not-empty", Severity.WARNING, "lost+found keeps a database from setting up its directory");

    private static final Pattern SETS_UP = Pattern.compile("entrypoint|initdb|--initialize");
    private static final Pattern SETS_UP_ITSELF = Pattern.compile("\\binitdb(?!\\.d)|--initialize");
    private static final Pattern COPES = Pattern.compile("lost\\+found|ignore[-_]db[-_]dir");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            for (Mount mount : container.mounts().mounts()) {
                boolean disk =
                        mount.backing().is(Backing.Trait.EXT) || mount.backing().is(Backing.Trait.PERHAPS_EXT);
                Finding finding = disk && !mount.readOnly() ? judge(container, mount) : null;
                if (finding != null
                        && firstStartAhead(pod.workload(), container.container())
                        && !Lists.any(pod.containers(), DirectoryNotEmpty::copes)) {
                    report.accept(finding);
                }
            }
        }
    }

    /** A container that is ready has its database. */
    private static boolean firstStartAhead(Workload workload, Container container) {
        Field<Long> ready = workload.resource().status().number("readyReplicas");
        return (ready == null || ready.value() == 0)
                && !workload.statusOf(container).isTrue("ready")
                && (!container.node().has("command") || mentions(container, SETS_UP));
    }

    /** A command, or a mounted script or configuration file, that names lost+found deals with it. */
    private static boolean copes(ContainerFiles container) {
        return mentions(container.container(), COPES)
                || container.mounts().mounts().stream()
                        .filter(mount -> mount.backing().projected())
                        .flatMap(mount -> container.files(mount).stream())
                        .flatMap(file -> container.mounts().texts(file).stream())
                        .anyMatch(text -> COPES.matcher(text.value()).find());
    }

    private static boolean mentions(Container container, Pattern words) {
        return Lists.any(
                Lists.join(container.node().texts("command"), container.node().texts("args")), words.asPredicate());
    }

    private static @Nullable Finding judge(ContainerFiles container, Mount mount) {
        FileRule rule = DataNotPersisted.refusingRoot(container, mount, mount.path());
        if (rule == null
                || !rule.startsEmptyIn().matcher(container.image().name().tag()).find()) {
            return null;
        }
        List<FileUse> uses = Lists.filter(
                container.uses(), use -> use.check() != null && use.path().equals(mount.path()));
        // A backup job or an exporter may be told of the directory too.
        if (Lists.any(uses, use -> Lists.any(use.doubts(), doubt -> doubt.premise() == Premise.RUNS_PROGRAM))) {
            return null;
        }
        Backing backing = mount.backing();
        // An init container that mounts the volume may have cleared or filled it.
        boolean likely = backing.is(Backing.Trait.EXT) && mount.volume().writer() == null;
        return Finding.of(TYPE, headline(likely, rule))
                .severity(likely ? Severity.WARNING : Severity.INFO)
                .about(container, container.mounts().top(mount))
                .provided(uses.stream().flatMap(use -> use.doubts().stream()).toList())
                .provided(Premise.HOLDS_FILE.unless(likely, backing.label(), "lost+found"))
                .provided(Premise.NO_DATABASE_YET.unless(backing.nature() == Backing.Nature.PROVIDED))
                .because(Lists.map(uses, FileUse::cause))
                .because(Cause.written(
                                "the root of " + backing.label() + " is mounted at " + mount.path(),
                                mount.spec().node().at())
                        .graded(Evidence.DERIVED))
                .because(Cause.derived(
                        "a new ext4 volume holds lost+found, and the first start needs an empty directory"))
                .cure(ifNew(rule, mount.path()));
    }

    /**
     * The finding once the program has refused the directory. An image's entrypoint sets up a database only where it finds
     * none, so a move then hides nothing. Another command may try it on every start.
     */
    public static Finding confirmed(Finding predicted, ContainerFiles container, FileRule rule, Cause witness) {
        Finding.Place place = predicted.place();
        String path = Objects.requireNonNull(place.path());
        Container spec = container.container();
        boolean noDatabase = !mentions(spec, SETS_UP_ITSELF);
        return new Finding(
                        TYPE,
                        predicted.severity(),
                        place,
                        headline(true, rule),
                        predicted.conditions(),
                        predicted.demand(),
                        predicted.because(),
                        Advice.of(noDatabase ? subdirectory(rule, path) + "." : ifNew(rule, path)),
                        predicted.detail(),
                        predicted.extent())
                .confirmed(Severity.ERROR, witness);
    }

    private static String headline(boolean likely, FileRule rule) {
        return "the container " + (likely ? "will" : "may") + " exit: its " + rule.role() + " is not empty";
    }

    private static String ifNew(FileRule rule, String path) {
        return "if the volume is new, " + subdirectory(rule, path)
                + ". If it holds a database, change nothing: that would hide the data.";
    }

    private static String subdirectory(FileRule rule, String path) {
        List<String> variables = rule.locator().env();
        return variables.isEmpty()
                ? "give the mount a subPath"
                : "set " + variables.get(0) + " to a subdirectory of " + path;
    }
}
