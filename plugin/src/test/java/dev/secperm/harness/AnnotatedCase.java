package dev.secperm.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An example or field case, whose header says what to run and what must hold. */
public record AnnotatedCase(Path file) {
    public static final Path FIELD = Settings.root().resolve("plugin/src/test/resources/field");

    public static Stream<Path> all() throws IOException {
        return Stream.concat(Files.walk(Settings.root().resolve("examples")), Files.list(FIELD))
                .filter(file ->
                        file.toString().endsWith(".yaml") && !file.toString().endsWith(".given.yaml"))
                .filter(file -> !file.startsWith(Settings.root().resolve("examples/helm")))
                .filter(file -> new AnnotatedCase(file).words("needs").stream().allMatch(Tree::has))
                .sorted();
    }

    public List<String> header(String name) {
        String prefix = "# " + name + ": ";
        try {
            return Files.readAllLines(file).stream()
                    .filter(line -> line.startsWith(prefix))
                    .map(line -> line.substring(prefix.length()))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> words(String name) {
        return header(name).stream().flatMap(line -> Stream.of(line.split(" "))).toList();
    }

    /** Copies every file that its command line names. A description of images becomes their layout, under the same name. */
    public AnnotatedCase copyTo(Path folder) throws IOException {
        for (String name : Stream.concat(words("run").stream(), words("also-with").stream())
                .toList()) {
            if (name.endsWith(".yaml") || name.endsWith(".txt")) {
                Files.copy(file.resolveSibling(name), folder.resolve(name));
            } else if (name.endsWith(".images.json")) {
                new OciLayout()
                        .addAll(Json.parse(Files.readString(file.resolveSibling(name))))
                        .writeTo(folder.resolve(name));
            }
        }
        return new AnnotatedCase(folder.resolve(file.getFileName()));
    }
}
