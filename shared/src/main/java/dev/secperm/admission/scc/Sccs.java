package dev.secperm.admission.scc;

import dev.secperm.admission.request.IdRule;
import dev.secperm.admission.request.IdRules;
import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.Table;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.DefaultRoles;
import dev.secperm.workload.Volume;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads SecurityContextConstraints, and puts them in the order in which OpenShift tries them. */
public final class Sccs {
    /** OpenShift's own SCCs, with their roles and bindings. */
    public static final List<Resource> DEFAULTS = withRoles(Table.objects(Sccs.class, "default-sccs.yaml"));

    public static final DefaultRoles ROLES =
            DefaultRoles.KUBERNETES.plus(Lists.join(DEFAULTS, Table.objects(Sccs.class, "openshift-roles.yaml")));

    public static final Comparator<Resource> ORDER = Comparator.comparingLong(Sccs::priority)
            .reversed()
            .thenComparingInt(Sccs::points)
            .thenComparing(scc -> scc.ref().name());

    private static final Set<String> PLAIN_VOLUMES =
            Set.of("secret", "configMap", "emptyDir", "downwardAPI", "projected", "none");
    private static final Map<String, Integer> STRATEGY_POINTS =
            Map.of("RunAsAny", 40_000, "MustRunAsNonRoot", 30_000, "MustRunAsRange", 20_000, "MustRunAs", 10_000);

    private Sccs() {}

    /** How much an SCC allows, by the scale of OpenShift 4.9 and later. Of equal priorities the fewest points go first. */
    public static int points(Resource scc) {
        Mapping body = scc.body();
        List<String> volumes = scc.kind() == Kind.SCC ? volumes(body) : body.texts("volumes");
        List<String> allowed = body.texts("allowedCapabilities");
        List<String> dropped = body.texts("requiredDropCapabilities");
        int capabilities = 5000
                + 300 * body.list("defaultAddCapabilities").size()
                + (allowed.contains("*") || allowed.contains("ALL") ? 4000 : 10 * allowed.size())
                - (dropped.contains("ALL") ? 3000 : 50 * dropped.size());
        return (body.isTrue("allowPrivilegedContainer") ? 1_600_000 : 0)
                + (body.isTrue("allowHostPorts") ? 800_000 : 0)
                + (body.isTrue("allowHostNetwork") ? 400_000 : 0)
                + (volumes.contains("hostPath") || volumes.contains("*")
                        ? 200_000
                        : PLAIN_VOLUMES.containsAll(volumes) ? 0 : 100_000)
                + STRATEGY_POINTS.getOrDefault(type(body, "runAsUser"), 0)
                + STRATEGY_POINTS.getOrDefault(type(body, "seLinuxContext"), 0)
                + Math.max(0, Math.min(9999, capabilities));
    }

    static PodPolicy read(Resource scc, NamespaceRanges namespace) {
        Mapping body = scc.body();
        Mapping options = body.with("privileged", body.get("allowPrivilegedContainer"))
                .with("hostNetwork", body.get("allowHostNetwork"))
                .with("hostPID", body.get("allowHostPID"))
                .with("hostIPC", body.get("allowHostIPC"))
                .with(
                        "hostPorts",
                        body.isTrue("allowHostPorts")
                                ? Nodes.of(List.of(Nodes.mapping("min", 0, "max", 65_535)))
                                : null)
                .with("volumes", Nodes.of(volumes(body)));
        Mapping seLinux = body.mapping("seLinuxContext").mapping("seLinuxOptions");
        long firstGroup = namespace.groups().get(0).min();
        List<String> profiles = body.texts("seccompProfiles");
        return new PodPolicy(
                scc,
                new IdRules(
                        user(body, namespace),
                        IdRule.ANY,
                        group(body, "fsGroup", List.of(new IdRule.Range(firstGroup, firstGroup))),
                        group(body, "supplementalGroups", namespace.groups())),
                options,
                type(body, "seLinuxContext").equals("MustRunAs")
                        ? seLinux.with("level", Nodes.of(seLinux.text("level", namespace.level())))
                        : null,
                new PodPolicy.Profiles(
                        profiles.stream()
                                .filter(profile -> !profile.equals("*"))
                                .findFirst()
                                .orElse(""),
                        profiles),
                PodPolicy.Profiles.ANY);
    }

    /** An SCC that lists no volumes gets the usual ones when it is stored, and its flag alone decides on hostPath. */
    private static List<String> volumes(Mapping body) {
        boolean hostPath = body.isTrue("allowHostDirVolumePlugin");
        if (!body.has("volumes")) {
            return hostPath
                    ? List.of("*")
                    : List.of(
                            "configMap",
                            "csi",
                            "downwardAPI",
                            "emptyDir",
                            "ephemeral",
                            "image",
                            "nfs",
                            "persistentVolumeClaim",
                            "projected",
                            "secret");
        }
        List<String> listed = body.texts("volumes");
        return hostPath
                ? Lists.plus(listed, "hostPath")
                : Lists.filter(
                        listed.contains("*") ? List.copyOf(Volume.TYPES) : listed, type -> !type.equals("hostPath"));
    }

    private static IdRule user(Mapping body, NamespaceRanges namespace) {
        Mapping rule = body.mapping("runAsUser");
        return switch (type(body, "runAsUser")) {
            case "MustRunAs" -> new IdRule(IdRule.Strategy.MUST_RUN_AS, List.of(range(rule, "uid", "uid")));
            case "MustRunAsRange" ->
                new IdRule(
                        IdRule.Strategy.MUST_RUN_AS,
                        List.of(
                                rule.has("uidRangeMin") || rule.has("uidRangeMax")
                                        ? range(rule, "uidRangeMin", "uidRangeMax")
                                        : namespace.users()));
            case "MustRunAsNonRoot" -> new IdRule(IdRule.Strategy.MUST_RUN_AS_NON_ROOT, List.of());
            default -> IdRule.ANY;
        };
    }

    private static IdRule.Range range(Mapping rule, String min, String max) {
        if (!rule.has(min) || !rule.has(max)) {
            throw new BadInputException(rule.at(), "runAsUser has no " + (rule.has(min) ? max : min));
        }
        return IdRule.Range.of(Nodes.mapping("min", rule.get(min), "max", rule.get(max)));
    }

    private static IdRule group(Mapping body, String field, List<IdRule.Range> ofNamespace) {
        List<IdRule.Range> own = body.mapping(field).mappings("ranges").stream()
                .map(IdRule.Range::of)
                .toList();
        return type(body, field).equals("MustRunAs")
                ? new IdRule(IdRule.Strategy.MUST_RUN_AS, own.isEmpty() ? ofNamespace : own)
                : IdRule.ANY;
    }

    private static String type(Mapping body, String field) {
        return body.mapping(field).text("type", "RunAsAny");
    }

    private static long priority(Resource scc) {
        Field<Long> priority = scc.body().number("priority");
        return priority == null ? 0 : priority.value();
    }

    private static List<Resource> withRoles(List<Resource> objects) {
        return Stream.concat(
                        objects.stream(),
                        objects.stream()
                                .filter(object -> object.kind() == Kind.SCC)
                                .map(scc -> Resource.of(
                                        Kind.CLUSTER_ROLE,
                                        "",
                                        "system:openshift:scc:" + scc.ref().name(),
                                        Nodes.mapping(
                                                "rules",
                                                List.of(Nodes.mapping(
                                                        "apiGroups",
                                                        List.of(Kind.SCC.group()),
                                                        "resources",
                                                        List.of(Kind.SCC.plural()),
                                                        "resourceNames",
                                                        List.of(scc.ref().name()),
                                                        "verbs",
                                                        List.of("use")))))))
                .toList();
    }
}
