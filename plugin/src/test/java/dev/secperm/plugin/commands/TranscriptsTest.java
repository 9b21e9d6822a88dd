package dev.secperm.plugin.commands;

import dev.secperm.harness.Transcript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TranscriptsTest {
    static Stream<Path> transcripts() throws IOException {
        return Files.list(Transcript.INPUTS.resolveSibling("transcripts")).sorted();
    }

    @ParameterizedTest
    @MethodSource("transcripts")
    void printsWhatItsFileHolds(Path file, @TempDir Path folder) throws IOException {
        new Transcript(file).check(folder);
    }
}
