package dev.secperm.plugin.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.secperm.plugin.host.Host;
import dev.secperm.source.text.Edited;
import dev.secperm.source.text.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileReplacementTest {
    @TempDir
    Path folder;

    private List<Edited> edits;

    @BeforeEach
    void planANewFileAndTwoEdits() throws IOException {
        Files.writeString(folder.resolve("first"), "old");
        Files.writeString(folder.resolve("second"), "old");
        edits = List.of(edit("patch", ""), edit("first", "old"), edit("second", "old"));
    }

    @Test
    void aNewFileStaysOnceAFileThatMayListItIsWritten() {
        FileReplacement.Replacer failingLate = (target, staged) -> {
            if (target.endsWith("second")) {
                throw new IOException("busy");
            }
            Files.move(staged, target, StandardCopyOption.REPLACE_EXISTING);
        };

        assertThatThrownBy(() -> FileReplacement.createAndWrite(edits, Host.system(), failingLate))
                .hasMessageMatching(".*second: busy; already written: .*first");
        assertThat(folder.resolve("first")).hasContent("new");
        assertThat(folder.resolve("patch")).hasContent("new");
    }

    @Test
    void itGoesIfNothingWasReplaced() throws IOException {
        Files.writeString(folder.resolve("second"), "changed");

        assertThatThrownBy(() -> FileReplacement.createAndWrite(edits, Host.system()))
                .hasMessageContaining("has changed");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("first", "second");
        assertThat(folder.resolve("first")).hasContent("old");
    }

    private Edited edit(String name, String before) {
        String path = folder.resolve(name).toString();
        return new Edited(SourceFile.of(path, before), SourceFile.of(path, "new"), before.isEmpty());
    }
}
