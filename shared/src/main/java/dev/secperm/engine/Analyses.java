package dev.secperm.engine;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.secperm.admission.Admission;
import dev.secperm.admission.blame.ChangeRecord;
import dev.secperm.admission.request.Defaults;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Budget;
import dev.secperm.evidence.Lists;
import dev.secperm.files.volumes.ServiceAccountToken;
import dev.secperm.finding.Finding;
import dev.secperm.fix.proof.Judge;
import dev.secperm.image.Images;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The findings of the pods that one request leads to. Each version of a pod is analysed once, and replicas share the result. */
public final class Analyses {
    /** An ordinary pod takes a few hundred units, and all of these about a tenth of a second. */
    private static final long UNITS_OF_A_REQUEST = 100_000;

    private static final int CHARACTERS_IN_A_UNIT = 16;
    /** Replicas arrive close together. A larger cache would only slow the garbage collector. */
    private static final int CHARACTERS_KEPT = 1 << 18;

    private static final String TOKEN = ServiceAccountToken.VOLUME;

    /** A result that is taken from the cache costs what it did at first, so that no answer depends on earlier requests. */
    private record Result(List<Finding> findings, long cost) {}

    /** What the requests of one process share. It is bounded by the size of the pods. */
    public static final class Shared {
        private final Cache<String, Result> results = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(CHARACTERS_KEPT)
                .weigher((String key, Result result) -> key.length() + 1_000 * result.findings.size())
                .build();
    }

    private final PodAnalysis analysis;
    private final @Nullable Shared shared;
    private final Map<String, Result> own = new HashMap<>();

    private Analyses(PodAnalysis analysis, @Nullable Shared shared) {
        this.analysis = analysis;
        this.shared = shared;
    }

    /** For a replay, which may know more than the webhook. */
    static Analyses of(Snapshot snapshot, Images images) {
        return new Analyses(new PodAnalysis(snapshot, images, Observations.NONE, Budget.UNLIMITED), null);
    }

    /** As the webhook makes them: from the pod alone, and within a budget. Beyond that they raise {@link Budget.Spent}. */
    public static Analyses ofRequest(@Nullable Shared shared) {
        return new Analyses(
                new PodAnalysis(Snapshot.EMPTY, Images.NONE, Observations.NONE, new Budget(UNITS_OF_A_REQUEST)),
                shared);
    }

    /** Analyses that know only what the webhook knows. Inside the webhook, that is this object. */
    Analyses asInTheWebhook() {
        return analysis.budget() == Budget.UNLIMITED ? ofRequest(null) : this;
    }

    /** The whole report, which is not kept. */
    public WorkloadReport report(Workload workload, Admission admission) {
        analysis.budget().spend(JsonWriter.text(admission.object()).length() / CHARACTERS_IN_A_UNIT);
        return analysis.of(workload, admission);
    }

    Judge judge() {
        return analysis;
    }

    public List<Finding> findings(Resource pod) {
        Resource alike = commonToReplicas(pod);
        StringBuilder text = new StringBuilder(6_000).append(alike.ref());
        describe(alike.body(), text);
        String key = text.toString();
        Result known = own.get(key);
        if (known != null) {
            return known.findings;
        }
        Budget budget = analysis.budget();
        long before = budget.used();
        Cache<String, Result> cache = shared == null || pod.controller() == null ? null : shared.results;
        Result result = cache == null ? null : cache.getIfPresent(key);
        budget.spend(result == null ? key.length() / CHARACTERS_IN_A_UNIT : result.cost);
        if (result == null) {
            result = new Result(analysis.explain(Workload.of(alike)).findings(), budget.used() - before);
            if (cache != null) {
                cache.put(key, result);
            }
        }
        own.put(key, result);
        return result.findings;
    }

    /** The pod without what tells replicas apart. This is what is analysed, so the key holds all that the result depends on. */
    private static Resource commonToReplicas(Resource pod) {
        Mapping metadata = pod.metadata();
        Mapping spec = pod.spec().with("affinity", null).with("tolerations", null);
        boolean generated =
                metadata.has("generateName") && !metadata.mapping("labels").has("statefulset.kubernetes.io/pod-name");
        String name = generated ? metadata.text("generateName", "") : pod.ref().name();
        Mapping body = Nodes.mapping(
                "metadata",
                        Nodes.mapping(
                                generated ? "generateName" : "name",
                                name,
                                "labels",
                                metadata.get("labels"),
                                "annotations",
                                metadata.mapping("annotations").with(ChangeRecord.ANNOTATION, null)),
                "spec", withUsualToken(spec));
        return new Resource(
                new ObjectRef(pod.ref().kind(), pod.ref().namespace(), name),
                pod.apiVersion(),
                pod.kind(),
                body,
                pod.namespaceAssumed());
    }

    /** The API server names the token's volume at random. */
    private static Mapping withUsualToken(Mapping spec) {
        List<Mapping> tokens = Lists.filter(
                spec.mappings("volumes"), volume -> volume.text("name", "").startsWith(TOKEN));
        if (tokens.size() != 1) {
            return spec;
        }
        Node random = tokens.get(0).get("name");
        UnaryOperator<Mapping> rename =
                item -> Nodes.same(item.get("name"), random) ? item.with("name", Nodes.of(TOKEN)) : item;
        Mapping renamed = Defaults.each(spec, "volumes", rename);
        for (String list : Pods.CONTAINER_LISTS) {
            renamed = Defaults.each(renamed, list, container -> Defaults.each(container, "volumeMounts", rename));
        }
        return renamed;
    }

    /** Two trees get one text only if they hold the same values, set by the same policies. */
    private static void describe(Node node, StringBuilder text) {
        if (node instanceof Mapping mapping) {
            text.append('{');
            mapping.fields()
                    .forEach((name, value) -> describe(
                            value, text.append(name.length()).append(':').append(name)));
            text.append('}');
        } else if (node instanceof Node.Sequence list) {
            text.append('[');
            list.items().forEach(item -> describe(item, text));
            text.append(']');
        } else if (node instanceof Node.Text string) {
            text.append('"').append(string.value().length()).append(':').append(string.value());
        } else {
            text.append('=')
                    .append(node instanceof Node.Int number ? number.spelling() : Nodes.scalar(node))
                    .append(';');
        }
        if (node.at() instanceof Attribution by) {
            text.append('<').append(by.by()).append('>');
        }
    }
}
