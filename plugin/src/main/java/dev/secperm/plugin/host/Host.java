package dev.secperm.plugin.host;

import java.io.BufferedWriter;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The standard streams, the working folder and the environment. Results go to {@code out}, all else to {@code err}. */
public record Host(
        InputStream in, PrintWriter out, PrintWriter err, Path folder, Map<String, String> env, Terminal terminal) {
    public static Host system() {
        return new Host(
                System.in,
                writer(new StandardOutput()),
                writer(Objects.requireNonNullElseGet(
                        HelmErrors.open(System.getenv()), () -> new FileOutputStream(FileDescriptor.err))),
                Path.of("").toAbsolutePath(),
                System.getenv(),
                new SystemTerminal());
    }

    /** A variable's value; empty if it is unset. */
    public String variable(String name) {
        return env.getOrDefault(name, "");
    }

    /** The file that a user means by this name. */
    public Path path(String name) {
        return folder.resolve(name);
    }

    /** A program that runs in this folder and environment. */
    public ProcessBuilder process(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(env);
        return builder;
    }

    /** The file that a bare name stands for on this PATH; the name itself if there is none. Java would search its own. */
    public String program(String name) {
        return Stream.of(variable("PATH").split(File.pathSeparator, -1))
                .map(directory -> Path.of(directory, name))
                .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
                .map(Path::toString)
                .findFirst()
                .orElse(name);
    }

    public void tell(String prefix, String message) {
        err.print(prefix + ": " + SafeText.of(message) + "\n");
        err.flush();
    }

    private static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(new BufferedWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8), 1 << 16));
    }
}
