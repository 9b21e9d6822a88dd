package dev.secperm.plugin.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Lists;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.input.InputFiles;
import dev.secperm.source.RenderException;
import dev.secperm.source.kustomize.Trust;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Runs helm, kubectl or kyverno to its end, or until its time is up. Equal work is done once. */
final class Program {
    private static final int LONGEST_MESSAGE = 500;

    private final String name;
    private final String missing;
    private final Host host;
    private final Duration limit;
    private final Lazy<String> program;
    private final Map<Object, FutureTask<byte[]>> runs = new ConcurrentHashMap<>();

    Program(String name, String missing, Host host, Duration limit) {
        this.name = name;
        this.missing = missing;
        this.host = host;
        this.limit = limit;
        this.program = new Lazy<>(() -> host.program(name));
    }

    byte[] once(Object key, Supplier<byte[]> work) {
        FutureTask<byte[]> run = runs.computeIfAbsent(key, unused -> new FutureTask<>(work::get));
        run.run();
        try {
            return run.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            throw Failure.interrupted();
        }
    }

    /** Always true on Windows, where the file's name has an extension and only starting it shows whether it exists. */
    boolean installed() {
        return File.separatorChar != '/' || !program.get().equals(name);
    }

    /** {@code reworded} rewrites the program's error output for the user, such as a temporary file's name to the real one. */
    byte[] run(List<String> arguments, UnaryOperator<String> reworded) {
        return run(arguments, reworded, Set.of(0));
    }

    byte[] run(List<String> arguments, UnaryOperator<String> reworded, Set<Integer> goodExits) {
        String command = name + " " + arguments.get(0);
        if (!installed()) {
            throw new RenderException(missing);
        }
        Process process;
        try {
            process =
                    host.process(Lists.join(List.of(program.get()), arguments)).start();
        } catch (IOException e) {
            throw new RenderException(missing);
        }
        FutureTask<byte[]> out = reading(process.getInputStream());
        FutureTask<byte[]> err = reading(process.getErrorStream());
        try {
            process.getOutputStream().close();
            byte[] result = out.get(limit.toMillis(), TimeUnit.MILLISECONDS);
            String said = new String(err.get(limit.toMillis(), TimeUnit.MILLISECONDS), UTF_8);
            if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new TimeoutException();
            } else if (!goodExits.contains(process.exitValue())) {
                throw new RenderException(command + " failed: " + oneLine(reworded.apply(said)));
            }
            return result;
        } catch (TimeoutException e) {
            throw new RenderException(command + " did not finish in " + limit.toMillis() / 1000.0
                    + " s; --request-timeout gives it more time");
        } catch (ExecutionException | IOException e) {
            throw new RenderException("cannot read what " + command + " prints: "
                    + (e.getCause() instanceof IOException cause ? Failure.reason(cause) : "input/output error"));
        } catch (InterruptedException e) {
            throw Failure.interrupted();
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }

    private static FutureTask<byte[]> reading(InputStream stream) {
        FutureTask<byte[]> task = new FutureTask<>(() -> {
            try (stream) {
                return InputFiles.bytes(stream);
            }
        });
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Warnings come before the error, and may quote values. */
    private static String oneLine(String said) {
        String line = Trust.address(said.replaceFirst("(?ms)\\A.*?^[Ee]rror: ", "")
                .replaceFirst("(?s)Use --debug flag.*", "")
                .replaceAll("\\s+", " ")
                .strip());
        return line.length() > LONGEST_MESSAGE
                ? line.substring(0, LONGEST_MESSAGE / 2) + " ... " + line.substring(line.length() - LONGEST_MESSAGE / 2)
                : line.isEmpty() ? "it gave no reason" : line;
    }
}
