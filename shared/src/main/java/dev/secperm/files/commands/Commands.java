package dev.secperm.files.commands;

import dev.secperm.evidence.Lists;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.files.volumes.Projection;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Provenance;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects everything that a container is seen to run, looking into {@code sh -c} lines and scripts from ConfigMaps. */
public final class Commands {
    private static final Set<String> SHELLS = Set.of("sh", "bash", "ash", "dash", "zsh", "ksh");
    private static final Set<String> WRAPPERS = Set.of(
            "exec",
            "env",
            "tini",
            "dumb-init",
            "catatonit",
            "nice",
            "nohup",
            "timeout",
            "stdbuf",
            "numactl",
            "busybox");
    private static final Set<String> SHELL_OPTIONS = Set.of("pipefail", "errexit", "nounset");
    private static final List<String> COMMAND_VARIABLES = Program.ALL.stream()
            .flatMap(program -> program.commandEnv().stream())
            .toList();
    private static final Pattern WRAPPER_ARGUMENT = Pattern.compile("(?s)-.*|[0-9.]+[smh]?|[A-Za-z_][A-Za-z0-9_]*=.*");
    private static final Pattern SSH_OPTION_BEFORE_VALUE =
            Pattern.compile("-[46AaCfGgKkMNnqsTtVvXxYy]*[BbcDEeFIiJLlmOoPpQRSWw]");
    private static final int DEEPEST_SCRIPT = 5;

    private final Environment environment;
    private final MountTable mounts;
    private final @Nullable String workingDirectory;
    private final List<Invocation> found = new ArrayList<>();
    private final Set<String> scriptsRead = new HashSet<>();
    private final Assignments assignments;

    /** The environment is the one that the programs get, after what a script has assigned. */
    public record Found(List<Invocation> commands, Environment environment) {}

    private Commands(Container container, Environment environment, MountTable mounts) {
        this.environment = environment;
        this.mounts = mounts;
        this.assignments = new Assignments(environment);
        this.workingDirectory = container.node().text("workingDir");
    }

    public static Found of(Container container, Environment environment, MountTable mounts) {
        Commands commands = new Commands(container, environment, mounts);
        commands.addMain(container.node());
        commands.addExec(container.node().mapping("startupProbe"), "the startup probe");
        commands.addExec(container.node().mapping("livenessProbe"), "the liveness probe");
        commands.addExec(container.node().mapping("readinessProbe"), "the readiness probe");
        commands.addExec(container.node().mapping("lifecycle").mapping("postStart"), "the postStart hook");
        commands.addExec(container.node().mapping("lifecycle").mapping("preStop"), "the preStop hook");
        COMMAND_VARIABLES.forEach(commands::addVariable);
        return new Found(commands.found, commands.assignments.result());
    }

    public static boolean isShell(Invocation command) {
        return SHELLS.contains(command.name());
    }

    private void addMain(Mapping container) {
        List<Field<String>> command = container.textFields("command");
        List<Field<String>> line = Lists.join(command, container.textFields("args"));
        List<String> words = new ArrayList<>();
        line.forEach(word -> words.add(environment.expand(word.value())));
        if (command.isEmpty() && !Invocation.namesProgram(words)) {
            words.add(0, "");
        }
        Provenance at = line.isEmpty() ? container.at() : line.get(0).at();
        add(
                Invocation.of(
                        words, workingDirectory, new Invocation.Origin("the command", at, true, command.isEmpty())),
                0);
    }

    private void addExec(Mapping handler, String label) {
        List<Field<String>> command = handler.mapping("exec").textFields("command");
        if (!command.isEmpty()) {
            List<String> words = command.stream().map(Field::value).toList();
            add(
                    Invocation.of(
                            words,
                            workingDirectory,
                            new Invocation.Origin(label, command.get(0).at(), false, false)),
                    0);
        }
    }

    private void addVariable(String name) {
        Field<String> line = environment.field(name);
        if (line != null) {
            addScript(
                    line.value(),
                    Invocation.of(List.of(), null, new Invocation.Origin(name, line.at(), false, false)),
                    0);
        }
    }

    private void add(Invocation wrapped, int depth) {
        Invocation unwrapped = unwrap(wrapped);
        assignments.add(
                wrapped.words()
                        .subList(0, wrapped.words().size() - unwrapped.words().size()),
                unwrapped);
        Invocation command = withoutRemotePart(unwrapped);
        found.add(command);
        if (depth == DEEPEST_SCRIPT) {
            return;
        }
        List<String> operands = Lists.filter(command.operands(), word -> !SHELL_OPTIONS.contains(word));
        boolean sourced = command.name().equals(".") || command.name().equals("source");
        if ((isShell(command) || sourced) && !operands.isEmpty()) {
            if (command.hasOption("c") && !sourced) {
                addScript(operands.get(0), command, depth);
            } else {
                addFile(operands.get(0), command, depth);
            }
        } else if (command.executable().contains("/")) {
            addFile(command.executable(), command, depth);
        }
        if (command.namedEntrypoint() && Invocation.namesProgram(command.arguments())) {
            Invocation program = command.withWords(command.arguments());
            // The image's entrypoint is given these words. A user's script of that name mostly ends by running them.
            add(command.callsEntrypoint(mounts) ? program.viaEntrypoint() : program.uncertain(), depth + 1);
        }
    }

    private void addFile(String word, Invocation caller, int depth) {
        String path = caller.path(word);
        FileEntry file = path == null ? null : mounts.resolve(path);
        Projection projection = file == null ? null : file.projection();
        Field<String> content = projection == null ? null : projection.content();
        if (path == null || content == null || !isShellScript(content.value()) || !scriptsRead.add(path)) {
            return;
        }
        Invocation.Origin origin =
                new Invocation.Origin(path, content.at(), caller.origin().main(), false);
        addScript(content.value(), caller.from(origin), depth);
    }

    private void addScript(String script, Invocation shell, int depth) {
        Invocation.Origin outer = shell.origin();
        Invocation.Origin origin = new Invocation.Origin(outer.label(), outer.at(), outer.main(), false);
        ShellScript.parse(script, environment, shell.from(origin)).forEach(command -> add(command, depth + 1));
    }

    private static boolean isShellScript(String text) {
        String first = text.lines().findFirst().orElse("");
        return !first.startsWith("#!") || Arrays.stream(first.split("[/\\s]")).anyMatch(SHELLS::contains);
    }

    private static Invocation unwrap(Invocation command) {
        List<String> words = command.words();
        int start = 0;
        boolean inWrapper = false;
        while (start < words.size()) {
            String word = words.get(start);
            boolean assignment = word.indexOf('=') > 0 && !word.startsWith("-");
            if (WRAPPERS.contains(UnixPaths.name(word))) {
                inWrapper = true;
            } else if (!((inWrapper || assignment)
                    && WRAPPER_ARGUMENT.matcher(word).matches())) {
                break;
            }
            start++;
        }
        return start == 0 ? command : command.withWords(words.subList(start, words.size()));
    }

    /** The command after ssh's destination runs elsewhere, so its flags and paths say nothing of this container. */
    private static Invocation withoutRemotePart(Invocation command) {
        List<String> words = command.words();
        int operands = 0;
        for (int i = 1; command.name().equals("ssh") && i < words.size(); i++) {
            String word = words.get(i);
            // A word that is not known may be any number of options.
            boolean operand = !word.startsWith("-")
                    && !word.equals(ShellLexer.UNKNOWN)
                    && !SSH_OPTION_BEFORE_VALUE.matcher(words.get(i - 1)).matches();
            if (operand && ++operands == 2) {
                return command.withWords(words.subList(0, i));
            }
        }
        return command;
    }
}
