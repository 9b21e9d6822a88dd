package dev.secperm.knowledge;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import java.util.List;
import java.util.stream.Stream;

/** A row of {@code programs.yaml}: how to recognise a program, and the files that it is particular about. */
public record Program(
        String name,
        List<String> commands,
        List<String> images,
        List<String> commandEnv,
        List<String> marks,
        Locator config,
        List<FileRule> files,
        List<String> asRoot,
        List<String> clients,
        boolean leavesRoot,
        boolean homeFromPasswd,
        String source) {

    public static final List<Program> ALL = Table.load("programs.yaml", Program::of);

    /** The file names, as patterns, that a program looks for in a place that is not fixed, such as its home. */
    private static final List<String> FREE_NAMES = ALL.stream()
            .flatMap(program -> Stream.concat(
                    Stream.of(program.config), program.files.stream().map(FileRule::locator)))
            .flatMap(locator -> Stream.concat(
                    locator.names().stream(),
                    locator.paths().stream()
                            .filter(path -> path.startsWith("~") || path.startsWith("*"))
                            .map(path -> path.substring(path.lastIndexOf('/') + 1))))
            .distinct()
            .toList();

    public static boolean looksFor(String fileName) {
        return Glob.any(FREE_NAMES, fileName);
    }

    private static Program of(Mapping row) {
        return new Program(
                row.requiredText("name", "a program").value(),
                row.texts("commands"),
                row.texts("images"),
                row.texts("commandEnv"),
                row.texts("marks"),
                Locator.of(row.mapping("config")),
                row.mappings("files").stream().map(FileRule::of).toList(),
                row.texts("asRoot"),
                row.texts("clients"),
                row.isTrue("leavesRoot"),
                row.isTrue("homeFromPasswd"),
                row.requiredText("source", "a program").value());
    }

    /** A row names an image by its last segment or, with a slash, by a pattern of its repository. */
    public boolean hasImage(ImageName image) {
        return images.contains(image.lastSegment())
                || Lists.any(images, pattern -> pattern.contains("/") && Glob.matches(pattern, image.repository()));
    }

    /** Whether this command of it starts the server, which alone writes the program's own files. */
    public boolean serves(String command) {
        return !clients.contains(command);
    }
}
