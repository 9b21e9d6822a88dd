package dev.secperm.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.plugin.cli.SecpermCommand;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.Terminal;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs programs in a set folder and environment. Unless it is given one, they have no kubeconfig, cache or login. */
public record Shell(Path folder, Map<String, String> env, byte[] input, boolean ownProcess) {
    private static final int MINUTES_TO_HANG = 20;

    public static Shell in(Path folder) {
        return new Shell(folder, Map.of(), new byte[0], false)
                .with("KUBECONFIG", "/dev/null")
                .with("TERM", "xterm")
                .with("NO_COLOR", "")
                .with("SECPERM_PULL", "")
                .with("XDG_CACHE_HOME", "/dev/null")
                .with("DOCKER_CONFIG", "/dev/null")
                .with("REGISTRY_AUTH_FILE", "/dev/null")
                .with("KUBERNETES_SERVICE_HOST", "");
    }

    public static Shell inRoot() {
        return in(Settings.root());
    }

    public Shell at(Path other) {
        return new Shell(other, env, input, ownProcess);
    }

    public Shell with(String variable, Object value) {
        Map<String, String> more = new HashMap<>(env);
        more.put(variable, value.toString());
        return new Shell(folder, more, input, ownProcess);
    }

    public Shell withOnPath(Path first) {
        return with("PATH", first + File.pathSeparator + env.getOrDefault("PATH", System.getenv("PATH")));
    }

    public Shell reading(Object text) {
        return new Shell(
                folder,
                env,
                text instanceof byte[] bytes ? bytes : text.toString().getBytes(UTF_8),
                ownProcess);
    }

    /** For commands that start or stop programs, or that depend on how the JVM was started. */
    public Shell throughLauncher() {
        return new Shell(folder, env, input, true);
    }

    public Result run(String... command) {
        return run(List.of(command));
    }

    public Result run(List<String> command) {
        try {
            Path streams = Files.createTempDirectory("secperm-streams");
            Path in = Files.write(streams.resolve("in"), input);
            Path out = streams.resolve("out");
            Path err = streams.resolve("err");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().putAll(env);
            Process process = builder.start();
            if (!process.waitFor(MINUTES_TO_HANG, TimeUnit.MINUTES)) {
                process.destroyForcibly();
                throw new AssertionError("hangs: " + command);
            }
            Result result = new Result(
                    process.exitValue(),
                    new String(Files.readAllBytes(out), UTF_8),
                    new String(Files.readAllBytes(err), UTF_8));
            for (Path path : List.of(in, out, err, streams)) {
                Files.delete(path);
            }
            return result;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("cannot run " + command, e);
        }
    }

    /** Runs the plugin in this process and, if it was built, as a binary. The two must answer alike, and with no stack trace. */
    public Result secperm(String... arguments) {
        return onEachBuild(() -> onJvm(arguments), program -> line(program, arguments));
    }

    /** For a command that changes something: it runs on the binary if there is one, and else in this process. */
    public Result secpermOnce(String... arguments) {
        return Settings.optional("binary")
                .map(binary -> run(line(binary, arguments)))
                .orElseGet(() -> onJvm(arguments));
    }

    /** In this process, with output that is taken for a terminal of this width, or with 0 for a pipe. */
    public Result inProcess(int columns, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Map<String, String> all = new HashMap<>(System.getenv());
        all.putAll(env);
        int exit = SecpermCommand.run(
                new Host(
                        new ByteArrayInputStream(input),
                        new PrintWriter(out),
                        new PrintWriter(err),
                        folder.toAbsolutePath(),
                        all,
                        new Screen(columns)),
                arguments);
        return new Result(exit, out.toString(), err.toString());
    }

    private record Screen(int width) implements Terminal {
        @Override
        public boolean hasInput() {
            return false;
        }

        @Override
        public boolean showsErrors() {
            return false;
        }

        @Override
        public int readKey() {
            return -1;
        }
    }

    private Result onJvm(String... arguments) {
        return ownProcess ? run(line(Settings.launcher().toString(), arguments)) : inProcess(0, arguments);
    }

    private static List<String> line(String program, String... arguments) {
        return Stream.concat(Stream.of(program), Stream.of(arguments)).toList();
    }

    /** The same, in a pseudo-terminal. {@code secperm} in the shell line stands for the plugin. */
    public Result inTerminal(int columns, String line) {
        Function<String, List<String>> command = program -> List.of(
                "script",
                "-qec",
                "stty cols " + columns + " -onlcr; secperm() { '" + program + "' \"$@\"; }; " + line,
                "/dev/null");
        return onEachBuild(() -> run(command.apply(Settings.launcher().toString())), command);
    }

    private Result onEachBuild(Supplier<Result> first, Function<String, List<String>> command) {
        // A pod may restart between the two runs. A real difference outlasts that.
        boolean live = Settings.optional("kubeconfig").equals(Optional.of(env.get("KUBECONFIG")));
        for (int triesLeft = live ? 3 : 0; ; triesLeft--) {
            Result jvm = first.get();
            assertThat(jvm.err()).doesNotContain("\tat ", "a fault in secperm");
            Result binary =
                    Settings.optional("binary").map(command).map(this::run).orElse(jvm);
            if (triesLeft == 0 || binary.equals(jvm)) {
                assertThat(binary).as("the binary's answer").isEqualTo(jvm);
                return jvm;
            }
        }
    }
}
