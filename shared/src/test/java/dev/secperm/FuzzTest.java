package dev.secperm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.secperm.admission.cel.Quantity;
import dev.secperm.admission.request.Location;
import dev.secperm.apply.Applier;
import dev.secperm.apply.Apply;
import dev.secperm.crash.PastedText;
import dev.secperm.engine.Assumptions;
import dev.secperm.engine.BindingReports;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.FixOptions;
import dev.secperm.fix.Repair;
import dev.secperm.knowledge.ImageName;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.rbac.ApiResources;
import dev.secperm.rbac.DefaultRoles;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.snapshot.Lookup;
import dev.secperm.source.text.SourceFile;
import dev.secperm.usecase.FixAll;
import dev.secperm.usecase.Input;
import dev.secperm.workload.UnixPaths;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded garbage for the parsers that are our own. Each may refuse it with a message, and must do nothing worse. */
class FuzzTest {
    private static final int ROUNDS = Integer.getInteger("secperm.fuzz", 1500);
    private static final List<String> PIECES = List.of(
            "[",
            "]",
            "{",
            "}",
            "(",
            ")",
            "$",
            "$(",
            "${",
            "'",
            "\"",
            "\\",
            "`",
            "*",
            ":",
            ".",
            ",",
            "/",
            "..",
            "-",
            "+",
            "=",
            ";",
            "&&",
            "|",
            "<<",
            ">",
            "#",
            " ",
            "\n",
            "\0",
            "\ud83d\ude00",
            "0",
            "9999999999999999999999",
            "e99999999",
            "Gi",
            "a",
            "u+",
            "-R",
            "chmod ",
            "cp ",
            "for ",
            "done");
    private static final String POD = """
        {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {securityContext: {runAsUser: 1, fsGroup: 2}, volumes: [{name: v, emptyDir: {}}, {name: s, secret: {secretName: s, items: [{key: k, path: k}]}}],
         containers: [{name: c, image: "mongo:8", command: [sh, -c, x], volumeMounts: [{name: v, mountPath: /v}, {name: s, mountPath: /s}]}]}}""";

    private final Random random = new Random(Long.getLong("secperm.seed", 1));

    static Stream<Arguments> parsers() {
        return Stream.of(
                parser(
                        "spec.containers[name: \"a.b\"].env[name: *].value",
                        text -> Location.parse(Nodes.mapping("location", text).textField("location"))),
                parser("1.5e3Gi", Quantity::parse),
                parser(
                        "app.example.com:5000/a/b:1.2@sha256:0",
                        text -> ImageName.parse(text).atLeast("2.0")),
                parser("get deployments.apps/scale web", ApiResources::parse),
                parser("flux@1.6", Applier::parse),
                parser("v1.34.3+k3s", KubernetesVersion::parse),
                parser(
                        "pod=\"n/p\" x \"a\" is forbidden: User \\\"u\\\" cannot get resource \"r\" in API group \"\" in the namespace \"n\"\nis attempting to grant RBAC permissions not currently held: {APIGroups:[\"\"], Resources:[\"a\"], Verbs:[\"get\"]}",
                        text -> PastedText.of(text)),
                parser("open \"/a/b\": permission denied: '/c'", text -> PastedText.of(text)),
                parser(
                        "1000/10000,5-9",
                        text -> explain(
                                Trees.of(POD),
                                Resource.of(
                                        Kind.NAMESPACE,
                                        "",
                                        "default",
                                        Nodes.mapping(
                                                "metadata",
                                                Nodes.mapping(
                                                        "annotations",
                                                        Nodes.mapping(
                                                                "openshift.io/sa.scc.uid-range",
                                                                text.split(",", -1)[0],
                                                                "openshift.io/sa.scc.supplemental-groups",
                                                                text)))))),
                inPod(
                        "for f in /s/*; do cp -L \"$f\" /v; done && chmod -R go-rwx,u+X /v; install -m 0400 /s/k /v/k; exec mongod --keyFile=/v/k",
                        "command",
                        "2"),
                inPod("/v/../s/./x", "volumeMounts", "0", "mountPath"),
                inPod("a/$(B)/c", "volumeMounts", "1", "subPathExpr"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("parsers")
    void textIsReadOrRefused(String valid, Consumer<String> parser) {
        for (int round = 0; round < ROUNDS; round++) {
            StringBuilder text = new StringBuilder(valid);
            for (int edit = random.nextInt(4); edit >= 0; edit--) {
                int at = random.nextInt(text.length() + 1);
                text.replace(at, at + random.nextInt(3), Trees.pick(random, PIECES));
            }
            assertSurvives(text, () -> parser.accept(text.toString()));
        }
    }

    @Test
    void aPathIsCleanedAsAUriIs() {
        for (int round = 0; round < ROUNDS; round++) {
            String path = Stream.generate(() -> Trees.pick(random, List.of("/", "/", ".", "..", "a")))
                    .limit(random.nextInt(8))
                    .collect(Collectors.joining());
            String clean = URI.create("file:/./" + path)
                    .normalize()
                    .getPath()
                    .replaceAll("^(/\\.\\.(?=/|$))+|/$", "")
                    .replaceFirst("^/", "");

            assertThat(UnixPaths.relative(path)).as(path).isEqualTo(clean);
            assertThat(UnixPaths.absolute(path)).as(path).isEqualTo("/" + clean);
        }
    }

    /** Any value of an example is replaced by one of another shape. A fix must then still be writable into the text. */
    @Test
    void anObjectOfAnyShapeIsJudgedOrRefused() throws IOException {
        List<List<Resource>> examples;
        try (Stream<Path> files = Stream.concat(
                Files.walk(Path.of("../examples")), Files.list(Path.of("../plugin/src/test/resources/field")))) {
            examples = files.filter(file -> file.toString().endsWith(".yaml") && !file.startsWith("../examples/helm"))
                    .sorted()
                    .map(Trees::text)
                    .map(Trees::objects)
                    .toList();
        }
        for (int round = 0; round < ROUNDS; round++) {
            List<Mapping> bodies =
                    new ArrayList<>(Lists.join(Trees.pick(random, examples), Trees.pick(random, examples)).stream()
                            .map(Resource::body)
                            .toList());
            int victim = random.nextInt(bodies.size());
            bodies.set(victim, (Mapping) damaged(bodies.get(victim), 0));
            SourceFile file = new SourceFile("fuzz", YamlWriter.documents(bodies), UTF_8, false);
            assertSurvives(file.text(), () -> repair(file));
        }
    }

    private Node damaged(Node node, int depth) {
        boolean deeper = depth == 0 || random.nextInt(8) > 0;
        if (deeper && node instanceof Mapping mapping && !mapping.fields().isEmpty()) {
            String field = mapping.has("spec") && random.nextInt(4) > 0
                    ? "spec"
                    : Trees.pick(random, List.copyOf(mapping.fields().keySet()));
            return mapping.with(field, damaged(mapping.fields().get(field), depth + 1));
        } else if (deeper && node instanceof Node.Sequence list && !list.items().isEmpty()) {
            return Nodes.of(Lists.plus(
                    list.items().subList(1, list.items().size()),
                    damaged(list.items().get(0), depth + 1)));
        }
        return Nodes.of(Trees.pick(
                random,
                Arrays.asList(
                        null,
                        "",
                        Trees.pick(random, PIECES),
                        -1,
                        Long.MAX_VALUE,
                        0.5,
                        true,
                        List.of(),
                        Arrays.asList((Object) null),
                        List.of(List.of()),
                        Map.of(),
                        List.of(Map.of()))));
    }

    private static void repair(SourceFile file) {
        List<Resource> objects =
                new Manifests("default", true).add(file.name(), file.bytes()).resources();
        Runner runner = Trees.runner(objects, Assumptions.NONE);
        Engine engine = runner.asFetched();
        FixAll fixer = new FixAll(runner, new Input(objects, List.of(), List.of(), "default"), FixOptions.ANY);
        file.with(fixer.plan(fixer.after(List.of()), false, null).chosen().stream()
                .collect(Collectors.toMap(
                        repair -> Provenance.positionOf(repair.original().body().at()), Repair::body)));
        BindingReports.ofApply(
                new Apply(
                        engine.snapshot(),
                        DefaultRoles.KUBERNETES,
                        User.ANYONE,
                        Applier.parse("flux"),
                        object -> new Lookup.NotGiven(),
                        "default",
                        false),
                objects);
    }

    private static Arguments parser(String valid, Consumer<String> parser) {
        return Arguments.of(valid, parser);
    }

    private static Arguments inPod(String valid, String... path) {
        return parser(
                valid,
                text -> explain(Pointer.of("spec", "containers", "0")
                        .resolve(Pointer.of(path))
                        .set(Trees.of(POD), Nodes.of(text))));
    }

    private static void explain(Mapping pod, Resource... given) {
        Trees.explain(Lists.plus(List.of(given), Resource.of(pod, "v1", "Pod", "default")));
    }

    private static void assertSurvives(Object input, Runnable parse) {
        Throwable thrown = catchThrowable(parse::run);
        if (thrown != null && !(thrown instanceof BadInputException)) {
            throw new AssertionError(
                    thrown + " at "
                            + Stream.of(thrown.getStackTrace())
                                    .filter(frame -> frame.getClassName().startsWith("dev."))
                                    .limit(3)
                                    .toList()
                            + " for:\n" + input,
                    thrown);
        }
    }
}
