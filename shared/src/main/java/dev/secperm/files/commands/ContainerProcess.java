package dev.secperm.files.commands;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Capabilities;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.image.Accounts;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.Field;
import dev.secperm.shell.run.Call;
import dev.secperm.shell.run.Machine;
import dev.secperm.shell.run.Outcome;
import dev.secperm.shell.run.Status;
import dev.secperm.shell.run.Texts;
import dev.secperm.shell.run.Variables;
import dev.secperm.workload.UnixPaths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts the programs of one process of a container, as its user. It is the machine on which that process's script runs. */
final class ContainerProcess implements Machine {

    private static final Set<String> SETTING_GROUPS = Set.of("gosu", "su-exec");

    private final Run run;
    private final Identity by;
    private final Invocation.Origin origin;
    /** Whether a caller looks at its status. */
    private final boolean tested;
    /** Whether the runtime starts this process itself, or through wrappers such as {@code tini}, with no script between. */
    private final boolean direct;
    /** The files that it has sourced, by the names that it gave them. */
    private final Map<String, Invocation.Origin> sourced = new HashMap<>();

    ContainerProcess(Run run, Identity by, Invocation.Origin origin, boolean tested, boolean direct) {
        this.run = run;
        this.by = by;
        this.origin = origin;
        this.tested = tested;
        this.direct = direct;
    }

    @Override
    public Outcome run(Call call) {
        run.steps.take(run.files.exhausted() ? Integer.MAX_VALUE / 2 : 5);
        Wrapper wrapper = Wrapper.of(call.words());
        Invocation command =
                invocation(call, wrapper == null ? call.words() : call.words().subList(0, 1));
        if (wrapper != null && !wrapper.rest().isEmpty()) {
            return run.steps.nested(() -> unwrap(wrapper, command, call));
        }
        Sweep sweep = Sweep.of(command);
        if (sweep != null) {
            return sweep(sweep, command, call);
        }
        int number = run.add(command, tested || call.tested());
        checkFound(command, number);
        if (FileQueries.NAMES.contains(command.name())) {
            return ask(command, number, call);
        }
        FileTools.Result result = run.tools.follow(command);
        result.failures().forEach(failure -> run.fail(number, failure));
        if (command.name().equals("mktemp")) {
            return temporaryFile(command, call);
        } else if (command.words().isEmpty() || Tools.has(command.name())) {
            return new Outcome(Status.ofCall(number, result.success(), !Tools.asks(command.name())), Texts.UNKNOWN);
        }
        Outcome outcome = run.steps.nested(() -> start(command, number, call));
        return new Outcome(
                Status.ofCall(number, Truth.of(result.success() != Truth.NO), true)
                        .and(outcome.status()),
                outcome.output());
    }

    private Invocation invocation(Call call, List<String> words) {
        Invocation.Origin place = sourced.getOrDefault(call.script(), origin);
        Invocation.Origin from = !place.inImage() || call.line() == 0
                ? place
                : new Invocation.Origin(
                        "line " + call.line() + " of " + place.label(), place.at(), place.main(), false, true);
        Invocation command = new Invocation(
                SshLine.withoutRemotePart(Lists.map(words, ContainerProcess::shown)),
                Lists.map(call.outputs(), ContainerProcess::shown),
                new Invocation.Course(call.conditional(), false, List.of()),
                Texts.known(call.directory()) ? call.directory() : null,
                from,
                by,
                run.files.mounts(),
                null);
        FileEntry program =
                words.isEmpty() || words.get(0).equals("test") ? null : find(command, command.executable(), call);
        return command.running(program);
    }

    private @Nullable FileEntry find(Invocation command, String name, Call call) {
        return Executables.find(
                command, name, run.image.wasRead() ? call.environment().get().value("PATH") : null);
    }

    private static String shown(String word) {
        return word.replace(Texts.UNKNOWN, Invocation.UNKNOWN);
    }

    /** Reports a missing program only if the runtime itself starts it. A script may cope without one that it names. */
    private void checkFound(Invocation command, int number) {
        FileEntry program = command.program();
        if (direct
                && origin.main()
                && program != null
                && program.inImage()
                && program.presence() == FileEntry.Presence.MISSING) {
            run.fail(number, whole -> new FailedCommand.NotFound(whole, command.executable()));
        }
    }

    private Outcome unwrap(Wrapper wrapper, Invocation command, Call call) {
        Variables variables = wrapper.passesOn().apply(call.environment().get());
        wrapper.assignments().stream()
                .map(word -> word.split("=", 2))
                .forEach(parts -> variables.export(parts[0], parts[1]));
        Status own = Status.OK;
        Identity user = by;
        if (run.image.wasRead() || !wrapper.user().isEmpty()) {
            int number = run.add(command, tested || call.tested());
            checkFound(command, number);
            own = Status.ofCall(number, Truth.YES, true);
            user = wrapper.user().isEmpty()
                    ? by
                    : wrapper.switched(
                            command,
                            run.image.accounts(),
                            Premise.LEFT_TO_SCRIPT.unless(run.rootStranger == null, String.valueOf(run.rootStranger)));
            // Switching to one's own uid needs no privilege, except with gosu and su-exec, which also set the groups.
            boolean changes = !Objects.equals(user.uid(), by.uid()) || SETTING_GROUPS.contains(command.name());
            if (user != by
                    && changes
                    && by.readings()
                                    .get(0)
                                    .value()
                                    .isRoot()
                                    .and(Capabilities.maySwitchUser(run.container.securityContext()))
                            == Truth.NO) {
                Long uid = user.uid();
                run.fail(number, whole -> new FailedCommand.FailedSwitch(whole, uid));
                return new Outcome(Status.ofCall(number, Truth.NO, true), "");
            }
        }
        if (user != by && SETTING_GROUPS.contains(command.name())) {
            variables.export(
                    "HOME",
                    Optional.ofNullable(run.image.accounts())
                            .map(accounts -> accounts.user(wrapper.user().split(":", -1)[0]))
                            .map(Accounts.Account::home)
                            .orElse(Texts.UNKNOWN));
        }
        // BusyBox holds its commands itself, so the image needs no file named httpd for `busybox httpd`.
        ContainerProcess inner = new ContainerProcess(
                run, user, origin, tested, direct && !command.name().equals("busybox"));
        inner.sourced.putAll(sourced);
        boolean stays = wrapper.directory().isEmpty();
        Outcome outcome = inner.run(new Call(
                wrapper.rest(),
                // The shell opens these before the wrapper moves.
                stays ? call.outputs() : Lists.map(call.outputs(), output -> resolved(call, output)),
                variables::exported,
                stays ? call.directory() : resolved(call, wrapper.directory()),
                call.conditional(),
                call.tested(),
                call.script(),
                call.line()));
        return new Outcome(own.and(outcome.status()), outcome.output());
    }

    private static String resolved(Call call, String name) {
        String path = name.startsWith("/") ? name : call.directory() + "/" + name;
        return Texts.known(path) && !name.startsWith("~") ? UnixPaths.absolute(path) : Texts.UNKNOWN;
    }

    private Outcome sweep(Sweep sweep, Invocation find, Call call) {
        Status all = Status.OK;
        for (String directory : sweep.directories()) {
            Truth finds = sweep.finds(directory, find);
            if (finds == Truth.NO) {
                continue;
            }
            Invocation change = invocation(call, Lists.join(sweep.change(), List.of("-R", directory)))
                    .with(new Invocation.Course(
                            call.conditional() || sweep.selective(),
                            false,
                            Premise.FOREIGN_FILE.unless(finds == Truth.YES, sweep.unlessOwner())));
            int number = run.add(change, tested || call.tested() || !sweep.failsWithIt());
            FileTools.Result result = run.tools.follow(change);
            result.failures().forEach(failure -> run.fail(number, failure));
            all = sweep.failsWithIt()
                    ? all.and(Status.ofCall(
                            number,
                            result.success().or(finds.not()).or(sweep.selective() ? Truth.UNKNOWN : Truth.NO),
                            true))
                    : all;
        }
        return new Outcome(all, Texts.UNKNOWN);
    }

    private Outcome ask(Invocation command, int number, Call call) {
        FileQueries queries = new FileQueries(command, !run.strangerRan, run.firstRun);
        FileQueries.Answer answer = queries.answer();
        FileEntry file = command.operands().isEmpty()
                ? null
                : command.name().equals("which")
                        ? find(command, command.operands().get(0), call)
                        : queries.file(command.operands().get(0));
        if (command.name().equals("which") && file != null && file.presence() != FileEntry.Presence.POSSIBLE) {
            answer = file.present() ? FileQueries.Answer.of(file.path()) : new FileQueries.Answer(Truth.NO, "");
        }
        if (answer.success() == Truth.UNKNOWN && file != null && !file.present()) {
            run.askedOfStorage = true;
            run.askedAfterStranger |= run.strangerRan;
        }
        return new Outcome(Status.ofCall(number, answer.success(), false), answer.output());
    }

    private Outcome temporaryFile(Invocation command, Call call) {
        String directory = Objects.requireNonNullElse(call.environment().get().value("TMPDIR"), "/tmp");
        boolean plain = command.operands().isEmpty() && !command.hasOption("pu");
        // Where the image is not known to set TMPDIR, nothing can be said.
        String path = plain && !directory.isEmpty()
                ? directory + "/tmp.XXXXXX" + run.soFar().size()
                : Texts.UNKNOWN;
        return new Outcome(
                run(new Call(
                                List.of(command.hasOption("d") ? "mkdir" : "touch", path),
                                List.of(),
                                call.environment(),
                                call.directory(),
                                call.conditional(),
                                false,
                                call.script(),
                                call.line()))
                        .status(),
                path);
    }

    /** Follows a shell or a script. Any other program is noted as a stranger: one that may have changed any file. */
    private Outcome start(Invocation command, int number, Call call) {
        if (origin.main()) {
            run.started(number, call.environment().get());
        }
        Outcome outcome = new Scripts(run, command, call, tested || call.tested()).follow(number);
        if (command.namedEntrypoint() && Invocation.namesProgram(command.arguments()) && outcome == null) {
            // The image's entrypoint is given these words. A user's script of that name mostly ends by running them.
            boolean own = command.callsEntrypoint();
            return new ContainerProcess(
                            run,
                            by,
                            new Invocation.Origin(origin.label(), origin.at(), origin.main(), own, false),
                            tested,
                            false)
                    .run(new Call(
                            call.words().subList(1, call.words().size()),
                            List.of(),
                            call.environment(),
                            call.directory(),
                            call.conditional() || !own,
                            call.tested(),
                            "",
                            0));
        } else if (outcome == null && origin.main()) {
            run.strangerRan = true;
            boolean harmless = by.credentials().isRoot() == Truth.NO || Program.isCommand(command.name());
            run.rootStranger = run.rootStranger != null || harmless
                    ? run.rootStranger
                    : command.name().contains("$") ? "a program that the script runs" : command.name();
        }
        return outcome == null
                ? new Outcome(new Status(Truth.UNKNOWN, List.of(), List.of(), true), Texts.UNKNOWN)
                : outcome;
    }

    @Override
    public @Nullable String source(Call call) {
        Invocation command = invocation(call, call.words());
        run.add(command, tested || call.tested());
        FileEntry file = command.words().get(1).contains("/")
                ? find(command, command.words().get(1), call)
                : null;
        Field<String> text = file == null ? null : Scripts.textOf(file, command.mounts());
        if (file == null || text == null) {
            return null;
        }
        sourced.put(call.words().get(1), Scripts.originOf(file, text, origin));
        return text.value();
    }

    @Override
    public @Nullable List<String> glob(String pattern) {
        return pattern.startsWith("/") ? FileQueries.matches(run.files.mounts(), UnixPaths.absolute(pattern)) : null;
    }

    @Override
    public int calls() {
        return run.soFar().size();
    }

    @Override
    public void givesUp(Call at, int firstCall, int afterLastCall) {
        ExitReason reason = ExitReason.among(run.soFar().subList(firstCall, afterLastCall));
        if (reason != null) {
            run.fail(
                    run.add(invocation(at, at.words()), false),
                    whole -> new FailedCommand.Refusal(whole, reason.test(), reason.file()));
        }
    }
}
