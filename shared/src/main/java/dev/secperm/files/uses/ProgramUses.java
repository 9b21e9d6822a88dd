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
import dev.secperm.files.volumes.Projection;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.Locator;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.Field;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Applies the programs table to a container. */
final class ProgramUses {
    /** A container that runs only these tools just copies files, so a file's name is no sign of a program in it. */
    private static final Set<String> FILE_TOOLS =
            Set.of("sh", "bash", "cp", "install", "chmod", "chown", "mkdir", "test");

    /** The programs that a mounted file alone points to, as {@code ~/.ssh/id_rsa} points to ssh. */
    private static final List<Program> HINTED_AT = Lists.filter(
            Program.ALL,
            program -> Lists.any(program.files(), rule -> rule.scope().alone() != null));

    private final ContainerContext context;
    private final List<FileUse> uses = new ArrayList<>();
    private final List<ProgramNeed> needs = new ArrayList<>();
    private final Set<String> claimed = new HashSet<>();

    private ProgramUses(ContainerContext context) {
        this.context = context;
    }

    static Uses.Found of(ContainerContext context) {
        ProgramUses finder = new ProgramUses(context);
        List<DetectedProgram> seen = DetectedProgram.all(context);
        seen.forEach(finder::addSeen);
        Settings settings = new Settings(context, context.commands());
        for (Program program : onlyCopies(context) ? List.<Program>of() : HINTED_AT) {
            if (!Lists.any(seen, detected -> detected.program() == program)) {
                finder.addUnseen(
                        program, new FileFinder(context, settings, program.homeFromPasswd(), false), located -> true);
            }
        }
        return new Uses.Found(finder.uses, finder.needs);
    }

    private static boolean onlyCopies(ContainerContext context) {
        List<String> names = Lists.map(context.commands(), Invocation::name);
        return FILE_TOOLS.containsAll(names) && (names.contains("cp") || names.contains("install"));
    }

    private void addSeen(DetectedProgram detected) {
        Program program = detected.program();
        List<ContainerContext> starts = context.seenBy(program);
        ContainerContext own = starts.get(0);
        FileFinder files = new FileFinder(own, new Settings(own, detected.commands()), program.homeFromPasswd(), true);
        List<Condition> withheld = new ArrayList<>();
        boolean configKnown = readConfig(program.config(), files, withheld);
        readConfig(program.habits().included(), files, new ArrayList<>());
        RunningProgram running = RunningProgram.of(detected, own, files.settings());
        for (FileRule rule : program.files()) {
            boolean writes = running.serves()
                    && rule.is(FileRule.Trait.WRITES)
                    && detected.doubts().isEmpty();
            List<FileFinder.Located> found = rule.is(FileRule.Trait.SCRATCH) && !writes
                    ? List.of()
                    : files.find(rule.locator(), rule.is(FileRule.Trait.CREATES));
            for (FileFinder.Located located :
                    Lists.join(found, writes && configKnown ? files.findUsualInMount(rule) : List.of())) {
                if (!located.file().inImage() || !rule.is(FileRule.Trait.WRITES)) {
                    add(
                            running,
                            rule,
                            located,
                            rule.scope().unless().isEmpty()
                                    ? detected.doubts()
                                    : Lists.join(detected.doubts(), withheld));
                }
                claimed.add(located.file().path());
            }
            if (writes && judgedInImage(rule)) {
                Lists.filter(files.findInImage(rule), located -> configKnown || located.at() != null)
                        .forEach(located -> add(running, rule, located, List.of()));
            }
        }
        needs.addAll(running.needs(detected, configKnown));
        Optional.ofNullable(running.home(detected)).ifPresent(uses::add);
        addHints(program, starts.subList(1, starts.size()));
    }

    /** A file that is named to another start of the program, or to a program that may link it, is only a hint. */
    private void addHints(Program program, List<ContainerContext> starts) {
        for (ContainerContext other : starts) {
            addUnseen(
                    program,
                    new FileFinder(other, new Settings(other, other.commands()), program.homeFromPasswd(), false),
                    located -> !located.where().isEmpty());
        }
    }

    /** A log is often a link to standard output, which only the image itself can show. */
    private boolean judgedInImage(FileRule rule) {
        return context.judgesImage() && (context.image().wasRead() || !rule.is(FileRule.Trait.OFTEN_LINK));
    }

    /** False if a configuration file could not be read, so that the program may have been told anything. */
    private boolean readConfig(Locator locator, FileFinder files, List<Condition> withheld) {
        boolean known = true;
        List<FileFinder.Located> found = files.find(locator, false);
        for (FileFinder.Located config : found) {
            Projection projection = config.file().projection();
            List<Field<String>> texts = context.mounts().texts(config.file());
            texts.forEach(text -> files.settings().addConfigFile(config.file().path(), text));
            known &= !texts.isEmpty();
            if (texts.isEmpty() && projection != null && projection.contentWithheld()) {
                withheld.add(Premise.NOT_CONFIGURED_AWAY.of(config.file().path()));
            }
        }
        return known && (!found.isEmpty() || files.settings().paths(locator).isEmpty());
    }

    /** A file in a program's usual place hints at the program, unless a program that was seen claims it. */
    private void addUnseen(Program program, FileFinder files, Predicate<FileFinder.Located> wanted) {
        for (FileRule rule : program.files()) {
            Evidence alone = rule.scope().alone();
            for (FileFinder.Located located : alone == null
                    ? List.<FileFinder.Located>of()
                    : files.find(rule.scope().telltale(), false)) {
                // A Secret mounted at ~/.ssh points to ssh. One mounted at ~ could hold any dotfile, so it points to
                // no program.
                boolean mereGuess = located.where().isEmpty()
                        && !located.file().present()
                        && UnixPaths.name(located.file().path()).startsWith(".");
                if (alone != null
                        && !mereGuess
                        && wanted.test(located)
                        && !claimed.contains(located.file().path())) {
                    add(
                            RunningProgram.unseen(program, context, files.settings()),
                            rule,
                            new FileFinder.Located(
                                    located.file(),
                                    located.where(),
                                    located.at(),
                                    alone.certain() ? located.doubts() : List.of()),
                            Premise.RUNS_PROGRAM.unless(alone.certain(), program.name()));
                }
            }
        }
    }

    private void add(RunningProgram running, FileRule rule, FileFinder.Located located, List<Condition> programDoubts) {
        Program program = running.program();
        FileEntry file = located.file();
        List<Condition> ruleDoubts = doubts(program, rule.scope(), running.settings(), file);
        Identity opener = running.opener(rule);
        boolean duplicate = Lists.any(
                uses,
                use -> use.path().equals(file.path())
                        && use.check() != null
                        && use.check().rule() == rule);
        if (ruleDoubts == null || opener == null || duplicate || wrongType(rule, file) || repairsItself(rule, file)) {
            return;
        }
        List<Condition> doubts = Lists.join(Lists.join(programDoubts, located.doubts()), ruleDoubts);
        String text = located.where().isEmpty()
                ? program.name() + " looks for its " + rule.role() + " at " + file.path()
                : located.where() + " makes it the " + rule.role() + " of " + program.name();
        uses.add(new FileUse(
                file.path(),
                rule.is(FileRule.Trait.WRITES) ? FileUse.Need.WRITE : FileUse.Need.READ,
                running.check(rule, file),
                opener,
                doubts,
                Cause.written(text, located.at()).graded(doubts.isEmpty() ? Evidence.DERIVED : Evidence.SUSPECTED)));
    }

    private static boolean wrongType(FileRule rule, FileEntry file) {
        return !rule.is(FileRule.Trait.DIRECTORY)
                && file.stat().directory()
                && !file.mount().createdByKubelet()
                && !(file.mountPoint() && file.mount().namedLikeItsFile());
    }

    /** What must be true for the rule to apply; null if it does not. */
    private @Nullable List<Condition> doubts(Program program, FileRule.Scope scope, Settings settings, FileEntry file) {
        if (settings.anyOf(scope.unless()) || !(scope.when().isEmpty() || settings.anyOf(scope.when()))) {
            return null;
        }
        List<Condition> doubts = new ArrayList<>();
        String since = scope.since();
        if (since != null) {
            ImageName image = context.image().name();
            Truth recent = program.images().contains(image.lastSegment()) ? image.atLeast(since) : Truth.UNKNOWN;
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

    /** A program that is root, or can become root through a setuid file, repairs such a directory itself. */
    private boolean repairsItself(FileRule rule, FileEntry file) {
        return rule.is(FileRule.Trait.ONLY_UNPRIVILEGED)
                && !file.mount().readOnly()
                && (context.identity().credentials().isRoot() != Truth.NO
                        || !context.container().securityContext().isFalse("allowPrivilegeEscalation"));
    }
}
