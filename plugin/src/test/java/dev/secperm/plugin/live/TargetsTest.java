package dev.secperm.plugin.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        po a b                    | Pod/a Pod/b
        sts/db deployments.apps/x | StatefulSet/db Deployment/x
        cj,ds                     | CronJob/ DaemonSet/
        """)
    void namesObjectsInKubectlsWays(String words, String expected) {
        assertThat(Targets.parse(List.of(words.split(" ")), null, false).all())
                .extracting(target -> target.kind().title() + "/" + target.name())
                .containsExactly(expected.split(" "));
    }

    @ParameterizedTest
    @CsvSource({"pod/a b, is not TYPE/NAME", "secret s, is not a type", "pod a, cannot be combined with -l"})
    void refusesWhatKubectlRefuses(String words, String message) {
        assertThatThrownBy(() -> Targets.parse(List.of(words.split(" ")), "a=b", false))
                .hasMessageContaining(message);
    }
}
