package dev.secperm.offline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Public charts that work in production. */
class ChartsIT {
    static Stream<Path> charts() throws IOException {
        return Files.list(Path.of(Settings.required("charts"))).sorted();
    }

    @ParameterizedTest
    @MethodSource("charts")
    void aWorkingChartGivesNoErrorAndFewWarnings(Path chart) throws IOException {
        Result result = Shell.inRoot()
                .reading(Files.readAllBytes(chart))
                .secperm("explain", "-f", "-", "-o", "json")
                .exits(0);

        assertThat(result.texts(".workloads[].object")).isNotEmpty();
        assertThat(result.texts(".findings[] | select(.severity == \"warning\") | .message"))
                .hasSizeLessThanOrEqualTo(2);
    }
}
