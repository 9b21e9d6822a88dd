package dev.secperm.programs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Json;
import dev.secperm.harness.Settings;
import java.util.stream.Stream;

/** Pods that run the programs which are installed on the node. */
final class HostPrograms {
    private HostPrograms() {}

    /** In the command, {@code $P} stands for the folder of the programs. */
    static ObjectNode spec(String... command) {
        String folder = Settings.required("programs");
        ObjectNode spec = Json.yaml("""
                terminationGracePeriodSeconds: 0
                volumes: [{name: programs, hostPath: {path: %1$s}}]
                containers: [{name: app, image: %2$s, imagePullPolicy: IfNotPresent, volumeMounts: [{name: programs, mountPath: %1$s, readOnly: true}]}]
                """.formatted(folder, Settings.required("programsImage")));
        Stream.of(command)
                .forEach(word -> spec.withArray("/containers/0/command").add(word.replace("$P/", folder + "/")));
        return spec;
    }
}
