package dev.secperm.files.uses;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Truth;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.Projection;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.Field;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the programs table to a container. */
final class ProgramUses {
    /** A container that runs only these runs no program that a file could hint at. */
    private static final Set<String> FILE_TOOLS = Set.of("sh", "bash", "cp", "install", "chmod", "chown", "mkdir", "[");

    private final ContainerContext context;
    private final List<FileUse> uses = new ArrayList<>();
    private final List<RootNeed> rootNeeds = new ArrayList<>();
    private final Set<String> claimed = new HashSet<>();

    private ProgramUses(ContainerContext context) {
        this.context = context;
    }

    static Uses.Found of(ContainerContext context) {
        ProgramUses finder = new ProgramUses(context);
        List<DetectedProgram> seen = DetectedProgram.all(context);
        seen.forEach(finder::addSeen);
        FileFinder files = new FileFinder(context, new Settings(context, context.commands()), false);
        if (!onlyCopies(context)) {
            for (Program program : Program.ALL) {
                if (!Lists.any(seen, detected -> detected.program() == program)) {
                    finder.addUnseen(program, new FileFinder(context, files.settings(), program.homeFromPasswd()));
                }
            }
        }
        return new Uses.Found(finder.uses, finder.rootNeeds);
    }

    private static boolean onlyCopies(ContainerContext context) {
        List<String> names = Lists.map(context.commands(), Invocation::name);
        return FILE_TOOLS.containsAll(names) && (names.contains("cp") || names.contains("install"));
    }

    private void addSeen(DetectedProgram detected) {
        Program program = detected.program();
        FileFinder files =
                new FileFinder(context, new Settings(context, detected.commands()), program.homeFromPasswd());
        List<Condition> withheld = new ArrayList<>();
        boolean configKnown = readConfig(program, files, withheld);
        boolean viaEntrypoint = detected.commands().stream()
                .allMatch(command ->
                        command.origin().viaEntrypoint() || !command.origin().main());
        boolean main =
                Lists.any(detected.commands(), command -> command.origin().main() && program.serves(command.name()));
        for (FileRule rule : program.files()) {
            boolean writes =
                    main && rule.is(FileRule.Trait.WRITES) && detected.doubts().isEmpty();
            for (FileFinder.Located located : Lists.join(
                    rule.is(FileRule.Trait.SCRATCH) && !writes
                            ? List.of()
                            : files.find(rule.locator(), rule.is(FileRule.Trait.CREATES)),
                    writes && configKnown ? files.findUsualInMount(rule) : List.of())) {
                add(
                        program,
                        rule,
                        located,
                        files.settings(),
                        rule.scope().unless().isEmpty() ? detected.doubts() : Lists.join(detected.doubts(), withheld),
                        viaEntrypoint);
                claimed.add(located.file().path());
            }
            for (FileFinder.Located located :
                    writes && context.judgesImage() ? files.findInImage(rule) : List.<FileFinder.Located>of()) {
                if (configKnown || located.at() != null) {
                    add(program, rule, located, files.settings(), List.of(), viaEntrypoint);
                }
            }
        }
        if (main
                && !program.asRoot().isEmpty()
                && context.identity().credentials().isRoot() == Truth.YES
                && !staysRoot(files.settings())) {
            rootNeeds.add(new RootNeed(
                    program,
                    Lists.join(
                            detected.doubts(),
                            Premise.PROGRAM_HABIT.unless(
                                    configKnown && context.known() != null,
                                    "its configuration does not keep it root"))));
        }
    }

    /** False if a mounted configuration file could not be read, so that the program may have been told anything. */
    private boolean readConfig(Program program, FileFinder files, List<Condition> withheld) {
        boolean known = true;
        List<FileFinder.Located> found = files.find(program.config(), false);
        for (FileFinder.Located config : found) {
            Projection projection = config.file().projection();
            List<Field<String>> texts = context.mounts().texts(config.file());
            texts.forEach(text -> files.settings().addConfigFile(config.file().path(), text));
            known &= !texts.isEmpty();
            if (texts.isEmpty() && projection != null && projection.contentWithheld()) {
                withheld.add(Premise.NOT_CONFIGURED_AWAY.of(config.file().path()));
            }
        }
        return known
                && (!found.isEmpty() || files.settings().paths(program.config()).isEmpty());
    }

    private static boolean staysRoot(Settings settings) {
        return settings.anyOf(List.of("user=root"));
    }

    /** A file in a program's usual place hints at the program, unless a program that was seen claims it. */
    private void addUnseen(Program program, FileFinder files) {
        for (FileRule rule : program.files()) {
            Evidence alone = rule.scope().alone();
            if (alone == null) {
                continue;
            }
            for (FileFinder.Located located : files.find(rule.scope().telltale(), false)) {
                // A Secret at ~/.ssh speaks for ssh, but one at ~ speaks for none of the programs that keep a dotfile
                // there.
                boolean mereGuess = located.where().isEmpty()
                        && located.file().presence() != FileEntry.Presence.PRESENT
                        && UnixPaths.name(located.file().path()).startsWith(".");
                if (!mereGuess && !claimed.contains(located.file().path())) {
                    List<Condition> doubts = Premise.RUNS_PROGRAM.unless(alone.certain(), program.name());
                    add(
                            program,
                            rule,
                            new FileFinder.Located(
                                    located.file(),
                                    located.where(),
                                    located.at(),
                                    alone.certain() ? located.doubts() : List.of()),
                            files.settings(),
                            doubts,
                            true);
                }
            }
        }
    }

    private void add(
            Program program,
            FileRule rule,
            FileFinder.Located located,
            Settings settings,
            List<Condition> programDoubts,
            boolean viaEntrypoint) {
        FileEntry file = located.file();
        List<Condition> ruleDoubts = doubts(program, rule.scope(), settings, file);
        boolean duplicate = uses.stream()
                .anyMatch(use -> use.path().equals(file.path())
                        && use.check() != null
                        && use.check().rule() == rule);
        boolean wrongType = !rule.is(FileRule.Trait.DIRECTORY)
                && file.stat().directory()
                && !file.mount().createdByKubelet()
                && !(file.mountPoint() && file.mount().namedLikeItsFile());
        if (ruleDoubts == null || duplicate || wrongType || mendsItself(rule, file)) {
            return;
        }
        Identity dropped = program.leavesRoot()
                ? (staysRoot(settings) ? null : context.serviceUser())
                : viaEntrypoint ? context.dropped() : null;
        List<Condition> doubts = Lists.join(Lists.join(programDoubts, located.doubts()), ruleDoubts);
        String text = located.where().isEmpty()
                ? program.name() + " looks for its " + rule.role() + " at " + file.path()
                : located.where() + " makes it the " + rule.role() + " of " + program.name();
        uses.add(new FileUse(
                file.path(),
                rule.is(FileRule.Trait.WRITES) ? FileUse.Need.WRITE : FileUse.Need.READ,
                check(program, rule, file, viaEntrypoint),
                dropped == null ? context.identity() : dropped,
                doubts,
                Cause.written(text, located.at()).graded(doubts.isEmpty() ? Evidence.DERIVED : Evidence.SUSPECTED)));
    }

    private FileUse.Check check(Program program, FileRule rule, FileEntry file, boolean viaEntrypoint) {
        if (!viaEntrypoint || file.mount().readOnly()) {
            return new FileUse.Check(program, rule, false, false);
        }
        KnownImage known = context.known();
        boolean chowned = known != null
                && context.dropped() != null
                && context.covers(known.entrypoint().chowns(), file.path());
        // Nearly every image of a database sets its data directory's mode at start, so an unfamiliar one is trusted to.
        boolean chmodded = file.mount().backing().nature() != Backing.Nature.FIXED
                && (known == null
                        ? rule.is(FileRule.Trait.DIRECTORY) && rule.is(FileRule.Trait.WRITES)
                        : context.names(known.entrypoint().chmods(), file.path()));
        return new FileUse.Check(program, rule, chowned, chmodded);
    }

    /** What must be true for the rule to apply; null if it does not. */
    private @Nullable List<Condition> doubts(Program program, FileRule.Scope scope, Settings settings, FileEntry file) {
        if (settings.anyOf(scope.unless()) || !(scope.when().isEmpty() || settings.anyOf(scope.when()))) {
            return null;
        }
        List<Condition> doubts = new ArrayList<>();
        String since = scope.since();
        if (since != null) {
            Truth recent = program.images().contains(context.image().lastSegment())
                    ? context.image().atLeast(since)
                    : Truth.UNKNOWN;
            if (recent == Truth.NO) {
                return null;
            } else if (recent == Truth.UNKNOWN) {
                doubts.add(Premise.PROGRAM_VERSION.of(program.name(), since));
            }
        }
        if (scope.doubt() != null && !settings.anyOf(scope.doubtUnless())) {
            doubts.add(Premise.PROGRAM_HABIT.of(scope.doubt()));
        }
        if (scope.doubtIfReadOnly() != null && file.mount().readOnly()) {
            doubts.add(Premise.PROGRAM_HABIT.of(scope.doubtIfReadOnly()));
        }
        return doubts;
    }

    /** A program that is root, or can become root through a setuid file, sets such a directory right. */
    private boolean mendsItself(FileRule rule, FileEntry file) {
        return rule.is(FileRule.Trait.ONLY_UNPRIVILEGED)
                && !file.mount().readOnly()
                && (context.identity().credentials().isRoot() != Truth.NO
                        || !context.container().securityContext().isFalse("allowPrivilegeEscalation"));
    }
}
