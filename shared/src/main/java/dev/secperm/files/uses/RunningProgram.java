package dev.secperm.files.uses;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Truth;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.Backing;
import dev.secperm.image.Accounts;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.knowledge.Program;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who a known program runs as, and what has been done for it before it starts.
 *
 * @param viaEntrypoint whether the entrypoint of an image that was not read starts it
 * @param serves whether the main process runs its server, which alone writes its directories
 * @param modeSet whether one of its own commands sets its directory's mode
 */
record RunningProgram(
        Program program,
        ContainerContext context,
        Settings settings,
        Identity user,
        boolean viaEntrypoint,
        boolean serves,
        boolean modeSet) {
    static RunningProgram of(DetectedProgram detected, ContainerContext context, Settings settings) {
        Program program = detected.program();
        List<Invocation> commands = detected.commands();
        boolean viaEntrypoint = !context.image().wasRead()
                && commands.stream()
                        .allMatch(command -> command.origin().viaEntrypoint()
                                || !command.origin().main());
        return new RunningProgram(
                program,
                context,
                settings,
                viaEntrypoint
                        ? Objects.requireNonNullElse(context.dropped(), context.identity())
                        : detected.user(context),
                viaEntrypoint,
                Lists.any(commands, command -> command.origin().main() && program.serves(command.name())),
                Lists.any(commands, command -> program.habits().setsMode().contains(command.name())));
    }

    static RunningProgram unseen(Program program, ContainerContext context, Settings settings) {
        return new RunningProgram(
                program,
                context,
                settings,
                Objects.requireNonNullElse(context.dropped(), context.identity()),
                !context.image().wasRead(),
                false,
                false);
    }

    /** The user who opens a rule's file; null if a worker process opens it, and no separate worker user is known. */
    @Nullable
    Identity opener(FileRule rule) {
        return rule.is(FileRule.Trait.BY_WORKER) && user.credentials().isRoot() != Truth.NO
                ? worker()
                : program.leavesRoot() ? Objects.requireNonNullElse(worker(), user) : user;
    }

    /** The user that it becomes by itself when it starts as root; null if it does not, or that is not known. */
    private @Nullable Identity worker() {
        Accounts accounts = context.image().accounts();
        if (staysRoot()
                || (viaEntrypoint ? context.identity() : user).credentials().isRoot() != Truth.YES) {
            return null;
        }
        return settings.paths(program.habits().worker()).stream()
                .flatMap(mention -> Stream.ofNullable(accounts == null ? null : accounts.user(mention.value()))
                        .map(account -> user.switchedTo(
                                account.uid(),
                                account.gid(),
                                Lists.map(Objects.requireNonNull(accounts).groupsOf(account), Accounts.Group::gid),
                                List.of(),
                                Cause.written(
                                                mention.where() + " makes the workers of " + program.name()
                                                        + " run as uid " + account.uid(),
                                                mention.at())
                                        .graded(Evidence.DERIVED))))
                .findFirst()
                .orElseGet(context::serviceUser);
    }

    private boolean staysRoot() {
        return settings.anyOf(List.of("user=root"));
    }

    FileUse.Check check(FileRule rule, FileEntry file) {
        if (!viaEntrypoint || file.mount().readOnly()) {
            return new FileUse.Check(
                    program,
                    rule,
                    false,
                    modeSet
                            && rule.is(FileRule.Trait.DIRECTORY)
                            && !file.mount().backing().fixesOwner()
                            && context.image().wasRead());
        }
        KnownImage known = context.image().standIn();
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

    List<ProgramNeed> needs(DetectedProgram detected, boolean configKnown) {
        List<ProgramNeed> needs = new ArrayList<>();
        if (serves
                && !program.asRoot().isEmpty()
                && (viaEntrypoint ? context.identity() : user).credentials().isRoot() == Truth.YES
                && !staysRoot()) {
            needs.add(new ProgramNeed(
                    ProgramNeed.Kind.LEAVE_ROOT,
                    program,
                    Objects.requireNonNullElse(worker(), user),
                    Lists.join(
                            detected.doubts(),
                            Premise.PROGRAM_HABIT.unless(
                                    configKnown
                                            && (context.image().usual() != null
                                                    || context.image().wasRead()),
                                    "its configuration does not keep it root")),
                    Cause.derived("as root, " + program.name()
                            + " itself switches to another user, which takes the capabilities "
                            + String.join(", ", program.asRoot()))));
        }
        if (context.image().wasRead() && !providesAccount()) {
            detected.commands().stream()
                    .filter(command -> program.habits().needsAccount().contains(command.name())
                            && command.origin().main())
                    .min(Comparator.comparing(Invocation::conditional))
                    .ifPresent(command -> needs.add(new ProgramNeed(
                            ProgramNeed.Kind.ACCOUNT,
                            program,
                            command.by(),
                            Lists.join(
                                    command.course().doubts(),
                                    Premise.SCRIPT_RUNS.unless(!command.conditional(), command.name())),
                            Cause.written(
                                            command.origin().label() + " starts " + command.name()
                                                    + ", which looks its uid up",
                                            command.origin().at())
                                    .graded(Evidence.DERIVED))));
        }
        return needs;
    }

    /** Whether the pod supplies a passwd entry itself: by mounting or editing /etc/passwd, or through nss_wrapper. */
    private boolean providesAccount() {
        return !context.mounts().inImage("/etc/passwd")
                || context.environment().has("NSS_WRAPPER_PASSWD")
                || Lists.any(
                        context.commands(),
                        command -> Lists.any(
                                        Lists.join(command.outputs(), command.words()),
                                        word -> word.equals("/etc/passwd") || word.contains("nss_wrapper"))
                                || command.name().equals("getent"));
    }

    /** The home that it writes its caches to; null if it needs none, or that is not known. */
    @Nullable
    FileUse home(DetectedProgram detected) {
        String home = context.environment().value("HOME");
        return !program.habits().needsHome()
                        || !serves
                        || !context.image().wasRead()
                        || home == null
                        || !home.startsWith("/")
                        || !context.mounts().inImage(UnixPaths.absolute(home))
                ? null
                : new FileUse(
                        context.mounts().real(UnixPaths.absolute(home)),
                        FileUse.Need.HOME,
                        null,
                        user,
                        Lists.plus(detected.doubts(), Premise.NEEDS_HOME.of(program.name())),
                        Cause.derived(program.name() + " keeps its files in its home"));
    }
}
