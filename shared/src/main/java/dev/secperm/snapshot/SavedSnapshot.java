package dev.secperm.snapshot;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A cluster's context as manifests. The first says what was listed, so that what the others lack is known to be absent. */
public final class SavedSnapshot {
    public static final String CONSTRAINTS = "constraints.gatekeeper.sh";
    public static final Pointer CONSTRAINT_KIND = Pointer.of("spec", "crd", "spec", "names", "kind");
    public static final String RULES_LEFT_OUT = "the snapshot has only what it matches, not its rules";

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
    public static List<Mapping> save(Snapshot snapshot, String namespace, boolean configMapValues) {
        List<String> listed = new ArrayList<>();
        List<String> withheld = new ArrayList<>();
        List<Resource> objects = new ArrayList<>();
        for (Kind kind : CONTEXT) {
            Query query = Query.one(kind, scope(kind, namespace), kind == Kind.NAMESPACE ? namespace : "");
            Lookup answer = snapshot.find(query);
            if (answer instanceof Lookup.Withheld || query.name().isEmpty()) {
                (answer instanceof Lookup.Withheld ? withheld : listed).add(kind.title());
            }
            snapshot.namespacesOf(kind).forEach(home -> objects.addAll(snapshot.known(kind, home)));
        }
        for (Query others : otherPolicies(snapshot)) {
            objects.addAll(snapshot.list(others));
            // If some constraints are withheld, mark the templates so too. Gatekeeper then counts as a webhook that
            // was not evaluated.
            if (snapshot.find(others) instanceof Lookup.Withheld
                    && others.namespace().startsWith(CONSTRAINTS)
                    && listed.remove(Kind.CONSTRAINT_TEMPLATE.title())) {
                withheld.add(Kind.CONSTRAINT_TEMPLATE.title());
            }
        }
        Optional.ofNullable(snapshot.find(Query.one(Kind.CALLER, "", "self")).orNull())
                .ifPresent(objects::add);
        Mapping spec = Nodes.mapping(
                "kubernetesVersion",
                snapshot.version(),
                "namespace",
                namespace.isEmpty() ? null : namespace,
                "listed",
                listed,
                "withheld",
                withheld);
        SavedFields fields = SavedFields.of(objects, configMapValues);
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
                Lists.map(objects, fields::manifest));
    }

    private static List<Query> otherPolicies(Snapshot snapshot) {
        return Lists.join(
                List.of(
                        Query.others("kyverno.io", "PolicyException"),
                        Query.others("policies.kyverno.io", "PolicyException")),
                Lists.map(
                        snapshot.known(Kind.CONSTRAINT_TEMPLATE, ""),
                        template -> Query.others(CONSTRAINTS, CONSTRAINT_KIND.textIn(template.body()))));
    }

    /** Whether this is a policy that was saved with its match alone. */
    public static boolean lacksRules(Resource policy) {
        Mapping spec = policy.spec();
        return policy.stored()
                && List.of("matchConstraints", "rules")
                        .containsAll(spec.fields().keySet())
                && !Lists.any(spec.mappings("rules"), rule -> rule.has("name"));
    }

    public static boolean heads(Resource object) {
        return object.ref().kind().equals(TITLE) && object.apiVersion().equals(VERSION);
    }

    public static void restore(Resource head, Snapshot.Builder snapshot) {
        Mapping spec = head.spec();
        Optional.ofNullable(KubernetesVersion.parse(spec.text("kubernetesVersion", "")))
                .ifPresent(snapshot::version);
        for (Kind kind : CONTEXT) {
            Query query = Query.all(kind, scope(kind, spec.text("namespace", "")));
            if (spec.texts("listed").contains(kind.title())) {
                snapshot.settle(query, new Lookup.Absent());
            } else if (spec.texts("withheld").contains(kind.title())) {
                snapshot.settle(query, new Lookup.Withheld("is forbidden to you"));
            }
        }
    }

    /** Whether this is a ConfigMap that was saved with its key names alone. */
    public static boolean lacksValues(Resource object) {
        return object.kind() == Kind.CONFIG_MAP
                && object.stored()
                && object.body().mapping("data").fields().values().stream().anyMatch(Node.Null.class::isInstance);
    }

    public static Unknown unknownValues(Resource configMap) {
        return new Unknown(
                configMap.ref(),
                "what its scripts and settings do, since the snapshot has only its keys",
                "--live, or a snapshot saved with --config-map-values");
    }

    /** Gatekeeper's Config lies in Gatekeeper's own namespace, and bears on all. */
    private static String scope(Kind kind, String namespace) {
        return kind == Kind.GATEKEEPER_CONFIG ? "" : namespace;
    }
}
