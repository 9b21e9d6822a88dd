package dev.secperm.files.commands;

import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.ImageRoot;
import dev.secperm.files.mounts.ImageTree;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.image.Image;
import dev.secperm.image.ImageFacts;
import dev.secperm.image.Shebang;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Provenance;
import dev.secperm.shell.run.Call;
import dev.secperm.shell.run.Steps;
import dev.secperm.shell.run.Texts;
import dev.secperm.shell.run.Variables;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Follows everything that a container is seen to run: its command or its image's entrypoint, its probes and its hooks. */
public final class Commands {
    private static final List<String> COMMAND_VARIABLES = Program.ALL.stream()
            .flatMap(program -> program.commandEnv().stream())
            .toList();

    /**
     * What a container's commands come to.
     *
     * @param environment the one that the last program gets, after what a script has assigned
     * @param environmentOf the one that the command with this index gets
     * @param volumes the very map that was given if the commands change nothing
     */
    public record Found(
            List<Invocation> commands,
            Environment environment,
            IntFunction<Environment> environmentOf,
            Map<String, VolumeState> volumes,
            ImageRoot image,
            List<FailedCommand> failures) {}

    private final Run run;
    private final Identity identity;
    private final Mapping node;

    private Commands(Run run, Identity identity) {
        this.run = run;
        this.identity = identity;
        this.node = run.container.node();
    }

    public static Found of(
            Workload workload,
            Container container,
            ImageFacts image,
            Identity identity,
            Environment environment,
            Map<String, VolumeState> volumes,
            MountTable mounts) {
        Function<Boolean, Run> pass = firstRun -> new Commands(
                        new Run(
                                container,
                                image,
                                environment,
                                new EditedFiles(container, environment, volumes, mounts),
                                firstRun),
                        identity)
                .follow();
        Run run = pass.apply(false);
        List<Invocation> commands = run.askedOfStorage && image.wasRead()
                ? withFirstRun(
                        run.commands(),
                        pass.apply(true).commands(),
                        Premise.FIRST_RUN.unless(!run.askedAfterStranger && startsEmpty(workload, container, mounts)))
                : run.commands();
        return new Found(
                commands,
                run.environmentOf(-1),
                run::environmentOf,
                run.files.volumes(),
                run.files.mounts().image(),
                run.failures(commands));
    }

    public static boolean isShell(Invocation command) {
        return Shebang.SHELLS.contains(command.name());
    }

    /**
     * A command that may be skipped, but is sure to run while the volumes are empty, gets that as its condition. An
     * example is {@code [ -e /data/db ] || chown app /data}.
     */
    private static List<Invocation> withFirstRun(
            List<Invocation> commands, List<Invocation> onFirstRun, List<Condition> doubts) {
        Function<Invocation, Object> key = command -> List.of(command.origin(), command.words(), command.outputs());
        Map<Object, Invocation> sure = onFirstRun.stream()
                .filter(command -> !command.conditional())
                .collect(Collectors.toMap(key, command -> command, (first, later) -> first));
        return Lists.map(commands, command -> {
            Invocation first = command.conditional() ? sure.get(key.apply(command)) : null;
            return first == null
                    ? command
                    : first.with(new Invocation.Course(
                            false, first.heeded(), Lists.join(first.course().doubts(), doubts)));
        });
    }

    /** Whether every mount of the container, projected ones aside, is an emptyDir that no other container mounts. */
    private static boolean startsEmpty(Workload workload, Container container, MountTable mounts) {
        return mounts.mounts().stream()
                .filter(mount -> !mount.backing().projected())
                .allMatch(mount -> mount.backing().nature() == Backing.Nature.SCRATCH
                        && !Lists.any(
                                workload.containers(),
                                other -> !other.name().equals(container.name())
                                        && Lists.any(
                                                other.mounts(),
                                                its -> its.volume()
                                                        .equals(mount.spec().volume()))));
    }

    private Run follow() {
        try {
            addMain();
            addExec(node.mapping("startupProbe"), "the startup probe");
            addExec(node.mapping("livenessProbe"), "the liveness probe");
            addExec(node.mapping("readinessProbe"), "the readiness probe");
            addExec(node.mapping("lifecycle").mapping("postStart"), "the postStart hook");
            addExec(node.mapping("lifecycle").mapping("preStop"), "the preStop hook");
            for (String name : COMMAND_VARIABLES) {
                Optional.ofNullable(run.environment.field(name))
                        .ifPresent(line -> start(
                                List.of("sh", "-c", line.value()),
                                new Invocation.Origin(name, line.at(), false, false, false)));
            }
        } catch (Steps.Spent e) {
            // The script was cut short, so no failure that was seen so far is known to stop it.
            if (run.soFar().isEmpty()) {
                run.add(
                        new Invocation(
                                List.of(Invocation.UNKNOWN),
                                List.of(),
                                new Invocation.Course(true, false, List.of()),
                                null,
                                new Invocation.Origin("the command", node.at(), true, false, false),
                                identity,
                                run.files.mounts(),
                                null),
                        false);
            }
            run.tools.obscure(run.soFar().get(0), "", "runs more commands than secperm follows");
        }
        return run;
    }

    private void addMain() {
        List<Field<String>> command = node.textFields("command");
        List<Field<String>> line = Lists.join(command, node.textFields("args"));
        List<String> words = Lists.map(line, word -> run.environment.expand(word.value()));
        Provenance at = line.isEmpty() ? node.at() : line.get(0).at();
        Image image = run.image.read();
        if (image != null && command.isEmpty()) {
            boolean own = words.isEmpty() || !image.config().entrypoint().isEmpty();
            words = Lists.join(
                    image.config().entrypoint(),
                    words.isEmpty() ? image.config().cmd() : words);
            start(
                    words.isEmpty() ? List.of("") : words,
                    new Invocation.Origin(own ? "the image's entrypoint" : "the command", at, true, false, own));
        } else {
            start(
                    command.isEmpty() && !Invocation.namesProgram(words) ? Lists.join(List.of(""), words) : words,
                    new Invocation.Origin("the command", at, true, command.isEmpty(), false));
        }
    }

    private void addExec(Mapping handler, String label) {
        List<Field<String>> command = handler.mapping("exec").textFields("command");
        if (!command.isEmpty()) {
            start(
                    Lists.map(command, Field::value),
                    new Invocation.Origin(label, command.get(0).at(), false, false, false));
        }
    }

    private void start(List<String> words, Invocation.Origin origin) {
        Image image = run.image.read();
        String directory = image == null
                ? node.text("workingDir", Texts.UNKNOWN)
                : ImageTree.workingDirectory(run.container, image);
        run.heed(new ContainerProcess(run, identity, origin, false, true)
                .run(new Call(
                        words,
                        List.of(),
                        () -> new Variables(run.environment::forShell),
                        directory,
                        false,
                        false,
                        "",
                        0))
                .status()
                .needs());
    }

    /** Whether all that a command does to files is known. */
    public static boolean isFollowed(Invocation command) {
        FileEntry program = command.program();
        return isShell(command)
                || Tools.has(command.name())
                || (program != null
                        && Lists.any(
                                command.mounts().texts(program),
                                text -> Shebang.of(text.value()).isShell()));
    }
}
