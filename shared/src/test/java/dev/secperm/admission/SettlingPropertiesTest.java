package dev.secperm.admission;

import static dev.secperm.manifest.Trees.pick;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.admission.policy.Footprint;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.policy.Mutations;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.settling.Overlaps;
import dev.secperm.admission.settling.Proof;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.rbac.User;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.Report;
import dev.secperm.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded random rules over a few fields, so that they get in each other's way. */
class SettlingPropertiesTest {
    private static final List<String> LOCATIONS = List.of(
            "spec.a",
            "spec.b",
            "spec.m.a",
            "spec.m",
            "spec.containers[name: *].v",
            "spec.containers[name: one].v",
            "metadata.labels.a");
    private static final List<String> VALUES = List.of(
            "self",
            "object.spec.?a.orValue('x')",
            "object.spec.?b.orValue('z')",
            "object.spec.?m.?a.orValue('x')",
            "object.spec.containers[0].?v.orValue('z')");
    private static final List<String> CONSTANTS = List.of("x", "z", "w");

    @Test
    void aProvedSetSettlesAndAdmittingTwiceChangesNothing() {
        Random random = new Random(1);
        int proved = 0;
        int cycles = 0;
        for (int set = 0; set < 1200; set++) {
            Mutations rules = Mutations.of(IntStream.range(0, 1 + random.nextInt(4))
                    .mapToObj(i -> rule(random, "r" + i))
                    .toList());
            List<Footprint> footprints =
                    rules.rules().stream().map(Footprint::of).toList();
            boolean proof = Proof.unproved(new Overlaps(footprints), footprints).isEmpty();
            proved += proof ? 1 : 0;
            for (int i = 0; i < 10; i++) {
                Review once = admit(rules, object(random));
                String story = rules.rules().stream()
                                .map(rule -> JsonWriter.text(rule.resource().spec()))
                                .toList() + " on "
                        + JsonWriter.text(once.request().resource().body());
                boolean settled = once.remarks().unsettled().isEmpty();
                cycles += settled ? 0 : 1;
                assertThat(settled || !proof).as(story).isTrue();
                assertThat(Difference.between(
                                once.object(), admit(rules, once.object()).object()))
                        .as(story)
                        .isEmpty();
            }
        }
        assertThat(List.of(proved, cycles)).as("both outcomes are exercised").allMatch(count -> count > 300);
    }

    @Test
    void aRuleThatIsAskedAboutAloneGetsTheAnswerOfTheWholeProof() {
        Random random = new Random(2);
        int unproved = 0;
        for (int set = 0; set < 500; set++) {
            List<Footprint> rules = IntStream.range(0, 2 + random.nextInt(6))
                    .mapToObj(i -> Footprint.of(rule(random, "r" + i)))
                    .toList();
            List<List<Footprint>> whole = Proof.unproved(new Overlaps(rules), rules);
            for (Footprint rule : rules) {
                List<List<Footprint>> own =
                        whole.stream().filter(group -> group.contains(rule)).toList();
                unproved += own.size();

                assertThat(Proof.unproved(new Overlaps(rules), List.of(rule)))
                        .filteredOn(group -> group.contains(rule))
                        .isEqualTo(own);
            }
        }
        assertThat(unproved).isGreaterThan(300);
    }

    @Test
    void theExamplesAreProvedUnderAnyNames() throws IOException {
        String examples;
        try (Stream<Path> files = Files.list(Path.of("../examples/policies"))) {
            examples = files.map(Trees::text).collect(Collectors.joining("---\n"));
        }
        for (String text : List.of(
                examples,
                examples.replace("role", "tier")
                        .replace("memory", "cpu")
                        .replace("name: ", "name: z")
                        .replace("[name: z*]", "[name: *]"))) {
            Report report = Trees.explain(Trees.objects(text));

            assertThat(report.objects())
                    .hasSize(6)
                    .extracting(ObjectReport::summary)
                    .containsOnly("valid", "proved to settle");
            assertThat(report.findings()).isEmpty();
        }
    }

    private static Review admit(Mutations rules, Mapping object) {
        Review review =
                new Review(Request.create(Resource.of(object, "v1", "Pod", "default"), User.ANYONE), Snapshot.EMPTY);
        rules.admit(review);
        return review;
    }

    private static Mutation rule(Random random, String name) {
        String location = pick(random, LOCATIONS);
        Mapping spec = Nodes.mapping(
                "location",
                location,
                "when",
                pick(
                        random,
                        List.of(
                                "true",
                                "self == null",
                                "self != null",
                                "has(object.spec.m)",
                                "!has(object.spec.m)",
                                pick(random, VALUES) + " == '" + pick(random, CONSTANTS) + "'",
                                "self == '" + pick(random, CONSTANTS) + "'",
                                "object.spec.containers.exists(c, c.?v.orValue('') == 'x')")));
        if (location.equals("spec.m")) {
            spec = random.nextBoolean()
                    ? spec.with("set", Nodes.mapping(pick(random, List.of("a", "b")), "x"))
                    : spec.with(
                            "mergeExpression",
                            Nodes.of("{"
                                    + pick(
                                            random,
                                            List.of(
                                                    "'a'",
                                                    "'p' + " + VALUES.get(3),
                                                    VALUES.get(1),
                                                    "'k' + string(size(self))"))
                                    + ": 'z'}"));
        } else {
            spec = random.nextInt(3) > 0
                    ? spec.with("set", Nodes.of(pick(random, CONSTANTS)))
                    : spec.with("setExpression", Nodes.of(pick(random, VALUES) + pick(random, List.of("", " + 'x'"))));
        }
        spec = random.nextInt(8) > 0 ? spec : spec.with("match", Trees.of("{labelSelector: {matchLabels: {a: x}}}"));
        return Mutation.of(Resource.of(Kind.MUTATION, "", name, Nodes.mapping("spec", spec)));
    }

    private static Mapping object(Random random) {
        Mapping object = Trees.of("{metadata: {name: p}, spec: {containers: [{name: one}, {name: two}]}}");
        for (String path : List.of(
                "/spec/a",
                "/spec/b",
                "/spec/m/a",
                "/spec/containers/0/v",
                "/spec/containers/1/v",
                "/metadata/labels/a")) {
            object = random.nextBoolean() ? object : Pointer.parse(path).set(object, Nodes.of(pick(random, CONSTANTS)));
        }
        return object;
    }
}
