package dev.secperm.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder of files that a test writes, and runs the real helm and kubectl in. */
public record Tree(Path root) {
    /** Skips the test where a program is not installed. */
    public static void needs(String... programs) {
        for (String program : programs) {
            assumeTrue(has(program), "needs " + program);
        }
    }

    static boolean has(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }

    public Shell shell() {
        return Shell.in(root);
    }

    /** Each line {@code == NAME} starts a file. */
    public Tree write(String files) {
        for (String part : files.substring(files.indexOf("== ") + 3).split("(?m)^== ", -1)) {
            int end = part.indexOf('\n');
            write(part.substring(0, end), part.substring(end + 1));
        }
        return this;
    }

    public Path write(String name, String text) {
        try {
            Files.createDirectories(root.resolve(name).getParent());
            return Files.writeString(root.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A script that stands in for a program, in the folder that is returned. */
    public Path program(String name, String script) {
        Path file = write("bin/" + name, "#!/bin/sh\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file.getParent();
    }

    public String read(String name) {
        try {
            return new String(Files.readAllBytes(root.resolve(name)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Map<String, String> contents() {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString())
                    .collect(Collectors.toMap(name -> name, this::read));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The names of the files that are new or other than they were. */
    public List<String> changedSince(Map<String, String> before) {
        return contents().entrySet().stream()
                .filter(file -> !file.getValue().equals(before.get(file.getKey())))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** Runs {@code fix --write}, and returns the names of the files that it has changed. */
    public List<String> fix(int exit, String arguments) {
        Map<String, String> before = contents();
        shell().secpermOnce(("fix --write " + arguments).split(" ")).exits(exit);
        return changedSince(before);
    }

    /** The report on what another program prints. */
    public Result judge(String command) {
        return shell().reading(shell().run(command.split(" ")).exits(0).out())
                .secperm("explain", "-f", "-", "-o", "json");
    }

    public Result explain(String arguments) {
        return shell().secperm(("explain -o json " + arguments).split(" "));
    }
}
