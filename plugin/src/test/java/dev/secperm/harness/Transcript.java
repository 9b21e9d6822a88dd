package dev.secperm.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A golden test: commands, each followed by all that it prints. Lines of standard error start with {@code ! }, and an exit code
 * other than 0 comes last. With {@code -Dsecperm.update=true} the file is rewritten to what the commands print now.
 */
public record Transcript(Path file) {
    public static final Path INPUTS = Settings.root().resolve("plugin/src/test/resources/inputs");

    private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

    public static String[] words(String line) {
        return WORD.matcher(line)
                .results()
                .map(word -> word.group(1) == null ? word.group() : word.group(1))
                .toArray(String[]::new);
    }

    /** Fills a folder with the inputs and the examples. */
    public static Shell prepare(Path folder) throws IOException {
        copy(INPUTS, folder);
        copy(Settings.root().resolve("examples"), folder.resolve("examples"));
        return Shell.in(folder);
    }

    public void check(Path folder) throws IOException {
        Shell shell = prepare(folder);
        StringBuilder actual = new StringBuilder();
        for (String line : Files.readAllLines(file)) {
            if (line.startsWith("$ ")) {
                actual.append(line)
                        .append('\n')
                        .append(run(shell, words(line.substring(2))))
                        .append('\n');
            } else if (line.startsWith("## ")) {
                actual.append(line).append('\n');
            }
        }
        if (Settings.optional("update").isPresent()) {
            Files.writeString(file, actual);
        }
        assertThat(actual.toString())
                .as("%s; -Dsecperm.update=true accepts the new output", file.getFileName())
                .isEqualTo(Files.readString(file));
    }

    private static String run(Shell shell, String[] words) {
        Result result = words[0].equals("secperm")
                ? shell.secpermOnce(Arrays.copyOfRange(words, 1, words.length))
                : shell.run(words);
        return result.err()
                        .lines()
                        .map(line -> ("! " + line).stripTrailing() + "\n")
                        .collect(Collectors.joining())
                + result.out()
                + (result.exit() == 0 ? "" : "[exit " + result.exit() + "]\n");
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path target = to.resolve(from.relativize(file));
                Files.createDirectories(target.getParent());
                Files.copy(file, target);
            }
        }
    }
}
