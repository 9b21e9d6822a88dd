package dev.secperm.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.secperm.admission.gatekeeper.Gatekeeper;
import dev.secperm.admission.gatekeeper.Mutator;
import dev.secperm.admission.kubewarden.KubewardenPolicy;
import dev.secperm.admission.podsecurity.PodSecurityLevel;
import dev.secperm.admission.request.IdRules;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.scc.Sccs;
import dev.secperm.engine.Assumptions;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures of the systems that are replayed must give their authors' results. They are not part of this project. */
class UpstreamFixturesTest {
    private static final Comparator<Resource> GATEKEEPERS_ORDER = Comparator.comparing(
                    (Resource object) -> object.ref().kind())
            .thenComparing(object -> object.ref().name());

    private static Path folder(String name) {
        String root = System.getProperty("secperm.upstream", "");
        assumeTrue(!root.isEmpty(), "needs -Dsecperm.upstream");
        return Path.of(root, name);
    }

    @ParameterizedTest
    @CsvSource({"baseline, 24", "baseline, 34", "restricted, 24", "restricted, 34"})
    void podSecurity(String level, int minor) {
        for (String verdict : List.of("pass", "fail")) {
            assertThat(Trees.objects(Trees.text(
                            folder("pod-security").resolve(level + "-v1." + minor + "-" + verdict + ".yaml"))))
                    .isNotEmpty()
                    .allSatisfy(pod -> assertThat(new PodSecurityLevel(level, minor)
                                    .check(pod.body())
                                    .isEmpty())
                            .as(pod.ref().name())
                            .isEqualTo(verdict.equals("pass")));
        }
    }

    static Stream<String> kubewardenRows() {
        return Trees.text(folder("kubewarden/expected.tsv")).lines().skip(1);
    }

    @ParameterizedTest
    @MethodSource("kubewardenRows")
    void kubewarden(String line) {
        String[] row = line.split("\t");
        Mapping pod = Trees.of(Trees.text(folder("kubewarden").resolve(row[0]))).mapping("object");
        Mapping spec = Trees.of(
                        "{module: user-group-psp, mutating: true, rules: [{apiGroups: ['*'], resources: ['*'], operations: ['*']}]}")
                .with("settings", Trees.of(Trees.text(folder("kubewarden").resolve(row[1]))));
        Resource policy = Resource.of(Kind.KUBEWARDEN_CLUSTER_POLICY, "", "p", Nodes.mapping("spec", spec));
        if (row[2].equals("settings-invalid")) {
            assertThatThrownBy(() -> KubewardenPolicy.of(policy)).isInstanceOf(BadInputException.class);
            return;
        }
        Review review = review(Resource.of(pod, "v1", "Pod", "default"), Snapshot.EMPTY);

        KubewardenPolicy.of(policy).admit(review);

        assertThat(List.of(
                        String.valueOf(!review.refused()),
                        row[3].equals("-") ? "-" : String.valueOf(review.object() != pod)))
                .containsExactly(row[2], row[3]);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "basic-expansion",
                "basic-expansion-nonmatching-configs",
                "expand-with-ns",
                "expand-with-missing-ns"
            })
    void gatekeeper(String name) throws IOException {
        List<Resource> input;
        try (Stream<Path> files = Files.list(folder("gatekeeper").resolve(name).resolve("input"))) {
            input = files.flatMap(file -> Trees.objects(Trees.text(file)).stream())
                    .toList();
        }
        Snapshot snapshot = Trees.snapshot(input);
        Resource deployment = input.stream()
                .filter(object -> object.kind() == Kind.DEPLOYMENT)
                .findFirst()
                .orElseThrow();
        Mapping template = deployment.spec().mapping("template");
        Review review = review(
                new Resource(new ObjectRef("Pod", deployment.ref().namespace(), "p"), "v1", Kind.POD, template),
                snapshot);

        new Gatekeeper(input.stream()
                        .filter(object -> object.apiVersion().startsWith("mutations.gatekeeper.sh/"))
                        .sorted(GATEKEEPERS_ORDER)
                        .map(Mutator::of)
                        .toList())
                .admit(review, "Generated");

        // A fixture with no mutator has an empty output file.
        Mapping expected =
                Trees.objects(Trees.text(folder("gatekeeper").resolve(name).resolve("output/output.yaml"))).stream()
                        .map(Resource::body)
                        .findFirst()
                        .orElse(template);
        for (Pointer part :
                List.of(Pointer.of("spec"), Pointer.of("metadata", "annotations"), Pointer.of("metadata", "labels"))) {
            assertThat(Difference.between(part.mappingIn(expected), part.mappingIn(review.object())))
                    .isEmpty();
        }
    }

    static Stream<Mapping> constraintRows() throws IOException {
        try (Stream<Path> folders = Files.list(folder("gatekeeper-cel"))) {
            return folders
                    .sorted()
                    .flatMap(
                            each -> Trees.of("{\"rows\": " + Trees.text(each.resolve("expected.json")) + "}")
                                    .mappings("rows")
                                    .stream()
                                    .map(row -> row.with("folder", Nodes.of(each))))
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("constraintRows")
    void gatekeepersConstraints(Mapping row) {
        Path folder = Path.of(row.text("folder"));
        Mapping sent = Trees.of(Trees.text(folder.resolve(row.text("object"))));
        Mapping object = sent.has("request") ? sent.mapping("request").mapping("object") : sent;
        Snapshot snapshot = Trees.snapshot(Trees.objects(Trees.text(folder.resolve("template.yaml")) + "\n---\n"
                + Trees.text(folder.resolve(row.text("constraint")))));

        Remarks remarks = new Engine(snapshot, Assumptions.NONE, Observations.NONE)
                .replay()
                .object(
                        Resource.of(object, "v1", object.text("kind"), "default"),
                        Request.Operation.valueOf(row.text("operation")),
                        null)
                .remarks();

        assertThat(remarks.notEvaluated()).as(row.text("name")).isEmpty();
        assertThat(!remarks.violations().isEmpty())
                .as("%s %s", row.text("name"), Lists.map(remarks.violations(), Remark.FailedCheck::message))
                .isEqualTo(row.isTrue("violates"));
        row.texts("messageMatches")
                .forEach(pattern -> assertThat(remarks.violations())
                        .as(row.text("name"))
                        .anySatisfy(check -> assertThat(check.message()).containsPattern(pattern)));
    }

    @Test
    void gatekeepersLibraryDefaultsAPod() {
        Review review = review(
                Trees.objects("{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c}]}}")
                        .get(0),
                Snapshot.EMPTY);

        new Gatekeeper(Trees.objects(Trees.text(folder("gatekeeper/library-mutators.yaml"))).stream()
                        .sorted(GATEKEEPERS_ORDER)
                        .map(Mutator::of)
                        .toList())
                .admit(review, "Original");

        assertThat(review.remarks().refusals()).isEmpty();
        assertThat(Nodes.scalar(IdRules.FS_GROUP.in(review.object()))).isEqualTo(3000L);
    }

    @Test
    void ourDefaultSccsAreOpenShifts() {
        Map<ObjectRef, Resource> theirs = Trees.objects(Trees.text(folder("openshift-default-sccs.yaml"))).stream()
                .collect(Collectors.toMap(Resource::ref, object -> object));

        assertThat(Sccs.DEFAULTS)
                .extracting(Resource::ref)
                .containsAll(theirs.values().stream()
                        .filter(object -> object.kind() != Kind.CLUSTER_ROLE)
                        .map(Resource::ref)
                        .toList());
        assertThat(Sccs.DEFAULTS)
                .allSatisfy(ours -> assertThat(Difference.between(
                                ours.body().with("metadata", null),
                                theirs.get(ours.ref()).body().with("metadata", null)))
                        .as(ours.ref().name())
                        .allMatch(step -> step.path().last().equals("apiGroup")
                                || (step.op().equals("add")
                                        && List.of("false", "[]").contains(Nodes.display(step.value())))));
        assertThat(Sccs.DEFAULTS.stream()
                        .filter(object -> object.kind() == Kind.SCC)
                        .sorted(Sccs.ORDER)
                        .map(Sccs::points))
                .containsExactly(
                        154_950, 132_010, 132_010, 134_800, 135_020, 142_010, 144_800, 254_950, 284_950, 1_332_010,
                        1_334_800, 1_434_800, 3_089_000);
    }

    private static Review review(Resource object, Snapshot snapshot) {
        return new Review(Request.create(object, User.ANYONE), snapshot);
    }
}
