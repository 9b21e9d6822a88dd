package dev.secperm.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.engine.Assumptions;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.image.ImageReader;
import dev.secperm.image.ImageUsers;
import dev.secperm.image.Images;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.usecase.Explain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the model with what 100 pods saw on Kubernetes 1.34.3 with containerd 1.6. */
class RecordedKubeletTest {
    private static final Map<String, ContainerFiles> PREDICTED = new HashMap<>();

    @BeforeAll
    static void predict() {
        List<Resource> resources = new Manifests("default", true)
                .add("pods.json", Case.resource("/kubelet/pods.json"))
                .resources();
        Report report = new Explain(Trees.runner(
                        resources,
                        new Assumptions(
                                new Images(ImageUsers.parse(List.of("lab.local/busybox:latest=0:0")), ImageReader.NONE),
                                false,
                                null)))
                .of(resources);
        assertThat(report.workloads()).hasSize(100);
        for (WorkloadReport workload : report.workloads()) {
            workload.files()
                    .containers()
                    .forEach(files -> PREDICTED.put(
                            workload.workload().ref().name() + "/"
                                    + files.container().name(),
                            files));
        }
    }

    static Stream<Arguments> observed() {
        return Documents.read("observed.jsonl", Case.resource("/kubelet/observed.jsonl")).nodes().stream()
                .map(Mapping.class::cast)
                .map(seen -> Arguments.of(seen.text("pod") + "/" + seen.text("container"), seen));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("observed")
    void predictsWhatTheContainerSaw(String name, Mapping seen) {
        ContainerFiles container = PREDICTED.get(name);
        assertThat(container.identity().uid()).isEqualTo(seen.number("uid").value());
        assertThat(container.identity().gid()).isEqualTo(seen.number("gid").value());
        assertThat(container.identity().knownGroups())
                .containsExactlyElementsOf(
                        seen.numbers("groups").stream().map(Field::value).toList());
        List<String> expected = seen.mappings("files").stream()
                .map(file -> "%s %s %d:%d %s %s"
                        .formatted(
                                file.text("path"),
                                file.text("mode"),
                                file.number("uid").value(),
                                file.number("gid").value(),
                                file.isTrue("readable"),
                                file.isTrue("writable")))
                .toList();
        assertThat(container.files())
                .extracting(file -> "%s %s %s %s"
                        .formatted(
                                file.path(),
                                file.stat(),
                                container.can(Access.READ, file).reported(),
                                container.can(Access.WRITE, file).reported()))
                .containsAll(expected);
    }
}
