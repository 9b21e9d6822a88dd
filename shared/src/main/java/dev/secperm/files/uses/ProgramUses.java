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
    private final Set<String> claimed = new HashSet<>();

    private ProgramUses(ContainerContext context) {
        this.context = context;
    }

    static List<FileUse> of(ContainerContext context) {
        ProgramUses finder = new ProgramUses(context);
        List<DetectedProgram> seen = DetectedProgram.all(context);
        seen.forEach(finder::addSeen);
        FileFinder files = new FileFinder(context, new Settings(context, context.commands()));
        if (!onlyCopies(context)) {
            for (Program program : Program.ALL) {
                if (!Lists.any(seen, detected -> detected.program() == program)) {
                    finder.addUnseen(program, files);
                }
            }
        }
        return finder.uses;
    }

    private static boolean onlyCopies(ContainerContext context) {
        List<String> names = Lists.map(context.commands(), Invocation::name);
        return FILE_TOOLS.containsAll(names) && (names.contains("cp") || names.contains("install"));
    }

    private void addSeen(DetectedProgram detected) {
        Program program = detected.program();
        FileFinder files = new FileFinder(context, new Settings(context, detected.commands()));
        List<Condition> unread = new ArrayList<>();
        for (FileFinder.Located config : files.find(program.config(), false)) {
            Projection projection = config.file().projection();
            Field<String> content = projection == null ? null : projection.content();
            if (content != null) {
                files.settings().addConfigFile(config.file().path(), content);
            } else if (projection != null && projection.contentWithheld()) {
                unread.add(Premise.NOT_CONFIGURED_AWAY.of(config.file().path()));
            }
        }
        boolean viaEntrypoint = detected.commands().stream()
                .allMatch(command ->
                        command.origin().viaEntrypoint() || !command.origin().main());
        for (FileRule rule : program.files()) {
            for (FileFinder.Located located : files.find(rule.locator(), rule.is(FileRule.Trait.CREATES))) {
                add(
                        program,
                        rule,
                        located,
                        files.settings(),
                        rule.scope().unless().isEmpty() ? detected.doubts() : Lists.join(detected.doubts(), unread),
                        viaEntrypoint);
                claimed.add(located.file().path());
            }
        }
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
        if (ruleDoubts == null || duplicate || wrongType) {
            return;
        }
        Identity dropped = viaEntrypoint ? context.dropped() : null;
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
}
