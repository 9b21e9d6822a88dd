package dev.secperm.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Json;
import java.util.List;
import java.util.Random;

/** Makes the API server's own policies, and pods for them, from a seed. */
final class PolicyGenerator {
    private static final String CONTEXT = "Object{spec: Object.spec{securityContext: Object.spec.securityContext{%s}}}";
    private static final String CONTAINERS = "Object{spec: Object.spec{containers: %s}}";
    private static final List<String> MERGES = List.of(
            CONTEXT.formatted("fsGroup: int(params.data.id)"),
            CONTEXT.formatted("runAsUser: variables.next"),
            CONTEXT.formatted("runAsGroup: size(object.spec.containers[0].volumeMounts)"),
            CONTEXT.formatted("?fsGroup: object.spec.securityContext.?runAsUser"),
            CONTEXT.formatted("supplementalGroups: [7]"),
            CONTEXT.formatted("runAsUser: size(namespaceObject.metadata.labels)"),
            CONTAINERS.formatted(
                    "object.spec.containers.map(c, Object.spec.containers{name: c.name, securityContext: Object.spec.containers.securityContext{runAsUser: variables.next}})"),
            CONTAINERS.formatted(
                    "[Object.spec.containers{name: 'new', image: 'x'}, Object.spec.containers{name: 'b', securityContext: Object.spec.containers.securityContext{runAsGroup: 9}}].filter(c, c.name == 'new' || size(object.spec.containers.filter(o, o.name == 'b')) > 0)"),
            "Object{spec: Object.spec{securityContext: Object.spec.wrong{fsGroup: 1}}}");
    private static final List<String> PATCHES = List.of(
            "[JSONPatch{op: 'add', path: '/spec/securityContext/supplementalGroups', value: [7, int(params.data.id)]}]",
            "[JSONPatch{op: 'test', path: '/spec/securityContext/runAsUser', value: 0}, JSONPatch{op: 'replace', path: '/spec/securityContext/runAsUser', value: 1000}]",
            "[JSONPatch{op: 'remove', path: '/spec/securityContext/fsGroup'}]",
            "[JSONPatch{op: 'replace', path: '/spec/securityContext/runAsGroup', value: variables.next}]",
            "[JSONPatch{op: 'add', path: '/spec/containers/0/securityContext/runAsNonRoot', value: true}]",
            "[JSONPatch{op: 'copy', from: '/spec/tolerations/0/tolerationSeconds', path: '/spec/securityContext/fsGroup'}]",
            "[JSONPatch{op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('example.com/seen'), value: 'yes'}]");
    private static final List<String> CHECKS = List.of(
            "object.spec.securityContext.fsGroup >= int(params.data.id)",
            "object.spec.containers.map(c, c.name).isSorted()",
            "object.spec.containers.map(c, c.?securityContext.?runAsUser.orValue(1)).min() > 0",
            "object.spec.containers.all(c, c.imagePullPolicy != 'Always' || c.image.find('^[a-z]+[.]com') != '')",
            "object.spec.containers.all(c, size(c.volumeMounts) > 0)",
            "object.spec.containers.exists(c, c.resources.?requests.?cpu.orValue('') == '500m')",
            "object.spec.containers.all(i, c, i == 0 || quantity(c.resources.?limits.?cpu.orValue('0')).isLessThan(quantity('1')))",
            "!has(object.spec.hostPID) && size(object.spec.tolerations) == 2",
            "sets.contains([1001, 1002, 1003], [variables.next]) || 'example.com/seen' in object.metadata.labels",
            "request.operation == 'CREATE' && oldObject == null && object.spec.serviceAccountName == 'default'");
    private static final List<String> CONDITIONS = List.of(
            "true",
            "true",
            "!has(object.spec.securityContext.fsGroup)",
            "size(object.spec.containers) > 1",
            "object.spec.securityContext.runAsUser > 0");

    private final Random random;

    PolicyGenerator(long seed) {
        this.random = new Random(seed);
    }

    /** One mutating and one validating policy with their bindings, for the pods of a group. */
    List<ObjectNode> policies(String group) {
        ObjectNode mutating = policy("v1beta1", "Mutating", group, pick(CONDITIONS));
        ObjectNode validating = policy("v1", "Validating", group, pick(CONDITIONS));
        mutating.withObject("/spec").put("reinvocationPolicy", pick(List.of("Never", "IfNeeded")));
        for (int left = 1 + random.nextInt(2); left > 0; left--) {
            boolean merges = random.nextBoolean();
            mutating.withArray("/spec/mutations")
                    .addObject()
                    .put("patchType", merges ? "ApplyConfiguration" : "JSONPatch")
                    .putObject(merges ? "applyConfiguration" : "jsonPatch")
                    .put("expression", pick(merges ? MERGES : PATCHES));
        }
        validating.withArray("/spec/validations").addObject().put("expression", pick(CHECKS));
        ObjectNode binding = binding(validating, group, param());
        binding.withArray("/spec/validationActions").add(pick(List.of("Deny", "Deny", "Warn", "Audit")));
        return List.of(mutating, binding(mutating, group, param()), validating, binding);
    }

    /** A pair that marks and then refuses the group {@code last}. Once it acts, those stored before it do too. */
    List<ObjectNode> sentinel() {
        ObjectNode mutating = policy("v1beta1", "Mutating", "last", "true");
        ObjectNode validating = policy("v1", "Validating", "last", "true");
        mutating.withObject("/spec")
                .put("reinvocationPolicy", "Never")
                .withArray("mutations")
                .addObject()
                .put("patchType", "ApplyConfiguration")
                .putObject("applyConfiguration")
                .put("expression", MERGES.get(0));
        validating
                .withArray("/spec/validations")
                .addObject()
                .put("expression", "!has(object.spec.securityContext.fsGroup)")
                .put("message", "all are in force");
        ObjectNode binding = binding(validating, "last", "{name: settings, parameterNotFoundAction: Allow}");
        binding.withArray("/spec/validationActions").add("Deny");
        return List.of(
                mutating,
                binding(mutating, "last", "{name: settings, parameterNotFoundAction: Allow}"),
                validating,
                binding);
    }

    ObjectNode pod(String name, String group) {
        ObjectNode pod = Json.yaml(
                "{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {group: %s}}, spec: {hostPID: false, securityContext: %s}}"
                        .formatted(
                                name,
                                group,
                                pick(List.of(
                                        "null",
                                        "{runAsUser: 0}",
                                        "{runAsUser: 1000}",
                                        "{runAsUser: 1001, fsGroup: 3000}"))));
        for (String container : pick(List.of(List.of("a"), List.of("a", "b"), List.of("b", "a")))) {
            pod.withArray("/spec/containers")
                    .add(Json.yaml("{name: %s, image: '%s', securityContext: %s, resources: %s}"
                            .formatted(
                                    container,
                                    pick(List.of("busybox", "busybox:1", "example.com/app")),
                                    pick(List.of("null", "{runAsUser: 0}", "{runAsUser: 1200}")),
                                    pick(List.of("null", "{limits: {cpu: 0.5}}", "{limits: {cpu: 2000m}}")))));
        }
        return pod;
    }

    private String param() {
        return pick(List.of(
                "{name: settings, parameterNotFoundAction: Deny}",
                "{name: settings, parameterNotFoundAction: Allow}",
                "{name: settings, namespace: $NS, parameterNotFoundAction: Deny}",
                "{selector: {matchLabels: {use: params}}, parameterNotFoundAction: Deny}",
                "{name: absent, parameterNotFoundAction: " + pick(List.of("Allow", "Deny")) + "}"));
    }

    private ObjectNode policy(String version, String type, String group, String condition) {
        return Json.yaml("""
                apiVersion: admissionregistration.k8s.io/%s
                kind: %sAdmissionPolicy
                metadata: {name: $NS-%s}
                spec:
                  failurePolicy: %s
                  paramKind: {apiVersion: v1, kind: ConfigMap}
                  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
                  matchConditions: [{name: when, expression: "%s"}]
                  variables: [{name: next, expression: "object.spec.securityContext.?runAsUser.orValue(1000) + 1"}]
                """.formatted(version, type, group, pick(List.of("Fail", "Ignore")), condition));
    }

    private static ObjectNode binding(ObjectNode policy, String group, String param) {
        return Json.yaml("""
                apiVersion: %s
                kind: %sBinding
                metadata: {name: $NS-%s}
                spec:
                  policyName: $NS-%<s
                  matchResources: {objectSelector: {matchLabels: {group: %<s}}, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}}
                  paramRef: %s
                """.formatted(
                        policy.get("apiVersion").asText(), policy.get("kind").asText(), group, param));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
