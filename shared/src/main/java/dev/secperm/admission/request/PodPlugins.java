package dev.secperm.admission.request;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Placeholders;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import java.util.List;

/** What the API server's built-in plugins add to a new pod: LimitRanger, ServiceAccount, Priority and DefaultTolerationSeconds. */
final class PodPlugins {
    private static final List<String> STARTED = List.of("initContainers", "containers");

    private PodPlugins() {}

    static Mapping apply(Mapping pod, String namespace, Snapshot snapshot) {
        Mapping spec = withTolerations(withLimits(pod.mapping("spec"), snapshot.list(Kind.LIMIT_RANGE, namespace)));
        String name = Pods.account(pod);
        Resource account =
                snapshot.find(Query.one(Kind.SERVICE_ACCOUNT, namespace, name)).orNull();
        spec = Defaults.fill(
                spec,
                Nodes.mapping(
                        "serviceAccountName",
                        name,
                        "serviceAccount",
                        name,
                        "imagePullSecrets",
                        account == null ? null : account.body().get("imagePullSecrets")));
        spec = spec.has("priorityClassName")
                ? spec
                : Defaults.fill(spec, Defaults.TABLE.mapping("withoutPriorityClass"));
        spec = Pods.getsToken(pod, namespace, snapshot) ? withToken(spec) : spec;
        return (Mapping) Nodes.stamp(pod, pod.with("spec", spec), Defaults.BUILT_IN);
    }

    private static Mapping withLimits(Mapping spec, List<Resource> ranges) {
        Mapping filled = spec;
        for (Mapping limit : ranges.stream()
                .flatMap(range -> range.spec().mappings("limits").stream())
                .filter(limit -> "Container".equals(limit.text("type")))
                .toList()) {
            Mapping limits = Defaults.fill(limit.mapping("default"), limit.mapping("max"));
            Mapping requests =
                    Defaults.fill(Defaults.fill(limit.mapping("defaultRequest"), limits), limit.mapping("min"));
            Mapping resources = Nodes.mapping("resources", Nodes.mapping("limits", limits, "requests", requests));
            for (String list : STARTED) {
                filled = Defaults.each(filled, list, container -> Defaults.fill(container, resources));
            }
        }
        return filled;
    }

    private static Mapping withTolerations(Mapping spec) {
        Mapping filled = spec;
        for (Mapping wanted : Defaults.TABLE.mappings("tolerations")) {
            boolean tolerated = Lists.any(
                    spec.mappings("tolerations"),
                    own -> List.of("", wanted.text("key", ""))
                                    .contains(Pointer.of("key").textIn(own))
                            && List.of("", "NoExecute")
                                    .contains(Pointer.of("effect").textIn(own)));
            filled = tolerated ? filled : appended(filled, "tolerations", wanted);
        }
        return filled;
    }

    /** A container that mounts something at the token's path keeps that, and a pod that has the volume is not given another. */
    private static Mapping withToken(Mapping spec) {
        Mapping usual = Defaults.TABLE.mapping("tokenMount");
        String present = spec.mappings("volumes").stream()
                .map(volume -> volume.text("name", ""))
                .filter(name -> name.startsWith("kube-api-access-"))
                .findFirst()
                .orElse(null);
        Mapping mount = present == null ? usual : usual.with("name", Nodes.of(present));
        Mapping filled = spec;
        for (String list : STARTED) {
            filled = Defaults.each(
                    filled,
                    list,
                    container -> Lists.any(
                                    container.mappings("volumeMounts"),
                                    own -> Nodes.same(own.get("mountPath"), mount.get("mountPath")))
                            ? container
                            : appended(container, "volumeMounts", mount));
        }
        return present != null || Nodes.same(filled, spec)
                ? filled
                : appended(filled, "volumes", Defaults.TABLE.mapping("tokenVolume"));
    }

    private static Mapping appended(Mapping holder, String list, Node item) {
        return Placeholders.is(holder.get(list))
                ? holder
                : holder.with(list, new Node.Sequence(Lists.plus(holder.list(list), item), null));
    }
}
