package dev.secperm.snapshot;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster's context as manifests. The first says what was listed, so that what the others lack is known to be absent. */
public final class SavedSnapshot {
    private static final String VERSION = "secperm.dev/v1alpha1";
    private static final String TITLE = "Snapshot";
    private static final List<Kind> CONTEXT = Stream.concat(
                    Stream.of(
                            Kind.NAMESPACE,
                            Kind.SERVICE_ACCOUNT,
                            Kind.SECRET,
                            Kind.CONFIG_MAP,
                            Kind.CLAIM,
                            Kind.LIMIT_RANGE,
                            Kind.PERSISTENT_VOLUME,
                            Kind.STORAGE_CLASS,
                            Kind.CSI_DRIVER,
                            Kind.ROLE,
                            Kind.ROLE_BINDING,
                            Kind.CLUSTER_ROLE,
                            Kind.CLUSTER_ROLE_BINDING),
                    Arrays.stream(Kind.values()).filter(Kind::policy))
            .toList();

    private SavedSnapshot() {}

    /** An empty namespace stands for all. */
    public static List<Mapping> save(Snapshot snapshot, String namespace) {
        List<String> listed = new ArrayList<>();
        List<String> withheld = new ArrayList<>();
        List<Resource> objects = new ArrayList<>();
        for (Kind kind : CONTEXT) {
            Query query = Query.one(kind, namespace, kind == Kind.NAMESPACE ? namespace : "");
            Lookup answer = snapshot.find(query);
            if (answer instanceof Lookup.Withheld || query.name().isEmpty()) {
                (answer instanceof Lookup.Withheld ? withheld : listed).add(kind.title());
            }
            snapshot.namespacesOf(kind).forEach(home -> objects.addAll(snapshot.known(kind, home)));
        }
        Optional.ofNullable(snapshot.find(Query.one(Kind.CALLER, "", "self")).orNull())
                .ifPresent(caller -> objects.add(caller.withBody(
                        Pointer.of("status", "userInfo", "extra").set(caller.body(), null))));
        Mapping spec = Nodes.mapping(
                "kubernetesVersion",
                snapshot.version(),
                "namespace",
                namespace.isEmpty() ? null : namespace,
                "listed",
                listed,
                "withheld",
                withheld);
        return Lists.join(
                List.of(Nodes.mapping(
                        "apiVersion",
                        VERSION,
                        "kind",
                        TITLE,
                        "metadata",
                        Nodes.mapping("name", "cluster"),
                        "spec",
                        spec)),
                objects.stream().map(SavedSnapshot::manifest).toList());
    }

    public static boolean heads(Resource object) {
        return object.ref().kind().equals(TITLE) && object.apiVersion().equals(VERSION);
    }

    public static void restore(Resource head, Snapshot snapshot) {
        Mapping spec = head.spec();
        KubernetesVersion version = KubernetesVersion.parse(spec.text("kubernetesVersion", ""));
        if (version != null && !snapshot.versionKnown()) {
            snapshot.setVersion(version);
        }
        for (Kind kind : CONTEXT) {
            Query query = Query.all(kind, spec.text("namespace", ""));
            if (spec.texts("listed").contains(kind.title())) {
                snapshot.settle(query, new Lookup.Absent());
            } else if (spec.texts("withheld").contains(kind.title())) {
                snapshot.settle(query, new Lookup.Withheld("is forbidden to you"));
            }
        }
    }

    /** Its stale resourceVersion makes a server refuse it, so that an apply by mistake cannot blank a Secret. */
    private static Mapping manifest(Resource object) {
        Mapping annotations =
                object.metadata().mapping("annotations").with("kubectl.kubernetes.io/last-applied-configuration", null);
        Mapping metadata = Nodes.mapping(
                "uid",
                object.metadata().get("uid"),
                "resourceVersion",
                "1",
                "creationTimestamp",
                object.metadata().get("creationTimestamp"),
                "labels",
                object.metadata().get("labels"),
                "annotations",
                annotations.fields().isEmpty() ? null : annotations);
        Mapping body = object.body().with("metadata", metadata);
        if (body.has("binaryData")) {
            body = body.with(
                    "binaryData",
                    Nodes.of(body.mapping("binaryData").fields().keySet().stream()
                            .collect(Collectors.toMap(key -> key, key -> "", (a, b) -> a, TreeMap::new))));
        }
        Pointer options =
                object.kind() == Kind.STORAGE_CLASS ? Pointer.of("mountOptions") : Pointer.of("spec", "mountOptions");
        if (options.in(body) instanceof Node.Sequence list) {
            body = options.set(
                    body,
                    Nodes.of(list.items().stream()
                            .map(option -> Nodes.display(option).replaceAll("\\b(pass\\w*|secret)=[^,]*", "$1="))
                            .toList()));
        }
        return Resource.of(
                        Objects.requireNonNull(object.kind()),
                        object.ref().namespace(),
                        object.ref().name(),
                        body)
                .body();
    }
}
