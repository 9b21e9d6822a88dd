package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs {@code explain --pull} once. The binary gets 100 MiB and a minute for it. */
final class Pulls {
    /** Its user is 1000:2000, which only its lower layer says. */
    static final String APP = """
            name: "1"
            bare: true
            config: {User: app, Cmd: [/app]}
            layers:
            - [[f 0644 0:0 etc/passwd, "app:x:1000:2000::/:/bin/sh"], [f 0644 0:0 etc/group, ""]]
            - [[f 0755 0:0 app, x]]
            """;

    private Pulls() {}

    static String pod(String... images) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {imagePullSecrets: [{name: pull}], containers: ["
                + IntStream.range(0, images.length)
                        .mapToObj(i -> "{name: c" + i + ", image: '" + images[i] + "'}")
                        .collect(Collectors.joining(", "))
                + "]}}";
    }

    static Result explain(Shell shell, String manifests, String... flags) {
        List<String> line = Stream.concat(Stream.of("explain", "-f", "-", "-o", "json", "--pull"), Stream.of(flags))
                .toList();
        return Settings.optional("binary")
                .map(binary -> shell.reading(manifests)
                        .run(Stream.concat(Stream.of("timeout", "60", binary, "-Xms16m", "-Xmx100m"), line.stream())
                                .toList()))
                .orElseGet(() -> shell.reading(manifests).inProcess(0, line.toArray(String[]::new)));
    }

    static void assertRead(Result result) {
        assertThat(result.exits(0).err()).isEmpty();
        assertThat(result.texts(".workloads[].containers[] | \"\\(.uid):\\(.gid)\""))
                .containsOnly("1000:2000");
    }

    /** The command goes on without the image, and says so in one line and in its report. */
    static void assertRefused(Result result, String why) {
        assertThat(result.exits(0).err().lines())
                .singleElement()
                .asString()
                .startsWith("note: could not read")
                .contains(why);
        assertThat(result.texts(".workloads[].containers[].imageRead")).doesNotContain("true");
    }
}
