package dev.secperm.plugin.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.files.access.Observation;
import dev.secperm.files.access.Stat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolOutputTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "uid=999 gid=0(root) groups=0(root),2000",
                "uid=999(my (user) gid=0(root) groups=0(root),2000(gid=7) context=system_u:s0"
            })
    void readsIdWithOrWithoutNames(String output) {
        Observation seen = ToolOutput.identity(output);

        assertThat(List.of(seen.uid(), seen.gid())).containsExactly(999L, 0L);
        assertThat(seen.groups()).containsExactly(0L, 2000L);
    }

    @Test
    void readsOnlyThePathsThatWereAskedFor() {
        Map<String, Stat> stats =
                ToolOutput.stats("8120 0 2000 /a b\n45ff 0 0 /dir\n81ff 0 0 /forged\nnoise\n", List.of("/a b", "/dir"));

        assertThat(stats).containsOnlyKeys("/a b", "/dir");
        assertThat(stats.get("/a b")).hasToString("0440 0:2000");
        assertThat(stats.get("/dir").symbolic()).isEqualTo("drwxrwsrwx");
    }
}
