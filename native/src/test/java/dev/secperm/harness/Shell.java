package dev.secperm.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs programs in a set folder and environment. Unless it is given one, they have no kubeconfig. */
public record Shell(Path folder, Map<String, String> env, byte[] input) {
    private static final int MINUTES_TO_HANG = 20;

    public static Shell in(Path folder) {
        return new Shell(folder, Map.of(), new byte[0])
                .with("KUBECONFIG", "/dev/null")
                .with("TERM", "xterm")
                .with("NO_COLOR", "")
                .with("KUBERNETES_SERVICE_HOST", "");
    }

    public static Shell inRoot() {
        return in(Settings.root());
    }

    public Shell at(Path other) {
        return new Shell(other, env, input);
    }

    public Shell with(String variable, Object value) {
        Map<String, String> more = new HashMap<>(env);
        more.put(variable, value.toString());
        return new Shell(folder, more, input);
    }

    public Shell withOnPath(Path first) {
        return with("PATH", first + File.pathSeparator + env.getOrDefault("PATH", System.getenv("PATH")));
    }

    public Shell reading(Object text) {
        return new Shell(
                folder,
                env,
                text instanceof byte[] bytes ? bytes : text.toString().getBytes(UTF_8));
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

    /** Runs the plugin on the JVM and, if it was built, as a binary. The two must answer alike, and with no stack trace. */
    public Result secperm(String... arguments) {
        return onEachBuild(program ->
                Stream.concat(Stream.of(program), Stream.of(arguments)).toList());
    }

    /** The same, in a pseudo-terminal. {@code secperm} in the shell line stands for the plugin. */
    public Result inTerminal(int columns, String line) {
        return onEachBuild(program -> List.of(
                "script",
                "-qec",
                "stty cols " + columns + " -onlcr; secperm() { '" + program + "' \"$@\"; }; " + line,
                "/dev/null"));
    }

    private Result onEachBuild(Function<String, List<String>> command) {
        // A pod may restart between the two runs. A real difference outlasts that.
        boolean live = Settings.optional("kubeconfig").equals(Optional.of(env.get("KUBECONFIG")));
        for (int triesLeft = live ? 3 : 0; ; triesLeft--) {
            Result jvm = run(command.apply(Settings.launcher().toString()));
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
