package dev.secperm.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.admission.scc.Sccs;
import dev.secperm.apply.Applier;
import dev.secperm.apply.Apply;
import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.Messages;
import dev.secperm.engine.Assumptions;
import dev.secperm.engine.BindingReports;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.FixOptions;
import dev.secperm.image.ImageReader;
import dev.secperm.image.ImageUsers;
import dev.secperm.image.Images;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.rbac.DefaultRoles;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Fetcher;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Schema;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.usecase.Explain;
import dev.secperm.usecase.Impact;
import dev.secperm.workload.Pods;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** One row of a table under {@code cases/}. {@code cases/README.md} describes the columns. */
record Case(String table, Mapping row) {
    private static final Mapping DEFAULTS = Trees.of("""
                    container: {name: app, image: example.com/app:1}
                    mount: {name: v, mountPath: /v}
                    volume: {name: v}
                    pod: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {automountServiceAccountToken: false}}
                    """);

    /** A mistyped column would assert nothing. */
    Case {
        Schema.only(
                row,
                "a case",
                "case",
                "security",
                "container",
                "spec",
                "status",
                "volume",
                "mount",
                "moreVolumes",
                "moreMounts",
                "object",
                "objects",
                "metadata",
                "given",
                "absent",
                "forbidden",
                "version",
                "imageUsers",
                "image",
                "copyImage",
                "openshift",
                "actor",
                "applier",
                "log",
                "failing",
                "expect",
                "says",
                "files",
                "identity",
                "unknown",
                "errors",
                "allowed",
                "policy",
                "notEvaluated",
                "violations",
                "change",
                "changes");
    }

    static List<Case> load(String table) {
        Documents documents = Documents.read(table, resource("/cases/" + table + ".yaml"));
        assertThat(documents.error()).isNull();
        return ((Node.Sequence) documents.nodes().get(0))
                .items().stream().map(row -> new Case(table, (Mapping) row)).toList();
    }

    static byte[] resource(String name) {
        try (InputStream in = Objects.requireNonNull(Case.class.getResourceAsStream(name), name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Report run() {
        Snapshot.Builder snapshot = Snapshot.EMPTY.builder();
        Optional.ofNullable(row.text("version")).map(KubernetesVersion::parse).ifPresent(snapshot::version);
        for (Mapping given : row.mappings("given")) {
            snapshot.add(resourceOf(given));
        }
        settle(snapshot, "absent", new Lookup.Absent());
        settle(snapshot, "forbidden", new Lookup.Withheld("is forbidden to you"));
        Resource subject = resourceOf(row.has("object") ? row.mapping("object") : pod());
        List<Resource> subjects = row.has("objects")
                ? row.mappings("objects").stream().map(Case::resourceOf).toList()
                : List.of(subject);

        User actor = row.has("actor")
                ? User.authenticated(
                        row.texts("actor").get(0),
                        row.texts("actor").stream().skip(1).toList())
                : null;
        if (row.has("applier")) {
            return BindingReports.ofApply(
                    new Apply(
                            snapshot.build(),
                            row.isTrue("openshift") ? Sccs.ROLES : DefaultRoles.KUBERNETES,
                            actor,
                            Applier.parse(row.text("applier")),
                            object -> new Lookup.NotGiven(),
                            "default",
                            row.isTrue("openshift")),
                    subjects);
        }
        subjects.forEach(snapshot::add);
        Snapshot known = snapshot.build();
        Map<ObjectRef, CrashEvidence> crashes = !row.has("log")
                ? Map.of()
                : Map.of(
                        subject.ref(),
                        new CrashEvidence(
                                row.has("failing") ? resourceOf(row.mapping("failing")) : null,
                                Map.of("app", Messages.inLog(row.text("log"), "its log")),
                                false));
        Runner runner = new Runner(
                new Engine(
                        known,
                        new Assumptions(
                                new Images(
                                        ImageUsers.parse(row.texts("imageUsers")),
                                        row.has("image")
                                                ? DescribedImage.reader(row.mapping("image"))
                                                : ImageReader.NONE),
                                row.isTrue("openshift"),
                                actor),
                        Observations.ofCrashes(subjects, crashes, known)),
                Fetcher.NONE);
        if (row.has("change")) {
            return new Impact(runner, subjects, Lists.map(row.mappings("change"), Case::resourceOf), null)
                    .study(Set.of(), object -> "fix")
                    .difference();
        }
        Explain explain = new Explain(runner);
        return explain.withHelp(explain.of(subjects), new FixOptions(row.text("copyImage"), Set.of()), object -> "fix");
    }

    private void settle(Snapshot.Builder snapshot, String column, Lookup answer) {
        for (String name : row.texts(column)) {
            String[] parts = name.split("/", -1);
            snapshot.settle(Query.one(Kind.named(parts[0]), "default", parts[1]), answer);
        }
    }

    private Mapping pod() {
        Mapping container = DEFAULTS.mapping("container");
        Mapping spec = DEFAULTS.mapping("pod").mapping("spec").with("securityContext", row.mapping("security"));
        if (row.has("volume")) {
            container = container.with("volumeMounts", list(filled("mount"), row.list("moreMounts")));
            spec = spec.with("volumes", list(filled("volume"), row.list("moreVolumes")));
        }
        spec = over(
                spec.with("containers", list(over(container, row.mapping("container")), List.of())),
                row.mapping("spec"));
        return DEFAULTS.mapping("pod")
                .with("metadata", over(DEFAULTS.mapping("pod").mapping("metadata"), row.mapping("metadata")))
                .with("spec", spec)
                .with("status", row.mapping("status"));
    }

    private Mapping filled(String column) {
        return over(DEFAULTS.mapping(column), row.mapping(column));
    }

    private static Mapping over(Mapping base, Mapping changes) {
        Map<String, Node> fields = new LinkedHashMap<>(base.fields());
        fields.putAll(changes.fields());
        return new Mapping(fields, changes.at());
    }

    private static Node list(Node first, List<Node> more) {
        return new Node.Sequence(Lists.join(List.of(first), more), null);
    }

    private static Resource resourceOf(Mapping body) {
        String title = body.text("kind", "");
        String apiVersion = Kind.named(title) == null || body.has("apiVersion")
                ? body.text("apiVersion")
                : Kind.named(title).apiVersion();
        Resource read = Resource.of(body.with("apiVersion", Nodes.of(apiVersion)), apiVersion, title, "default");
        return new Resource(
                read.ref(),
                apiVersion,
                read.kind(),
                read.body(),
                Pods.areRunBy(read) && !read.metadata().has("namespace"));
    }

    @Override
    public String toString() {
        return table + ": " + row.text("case");
    }
}
