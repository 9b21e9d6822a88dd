package dev.secperm.knowledge;

import dev.secperm.manifest.Mapping;
import java.util.List;

/** A row of {@code programs.yaml}: how to recognise a program, and the files that it is particular about. */
public record Program(
        String name,
        List<String> commands,
        List<String> images,
        List<String> commandEnv,
        List<String> marks,
        Locator config,
        List<FileRule> files,
        String source) {

    public static final List<Program> ALL = Table.load("programs.yaml", Program::of);

    private static Program of(Mapping row) {
        return new Program(
                row.requiredText("name", "a program").value(),
                row.texts("commands"),
                row.texts("images"),
                row.texts("commandEnv"),
                row.texts("marks"),
                Locator.of(row.mapping("config")),
                row.mappings("files").stream().map(FileRule::of).toList(),
                row.requiredText("source", "a program").value());
    }
}
