package dev.secperm.bindings;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded roles, bindings and applies, drawn from few enough words that rules often nearly cover one another. */
final class RbacGenerator {
    private static final String RBAC = "rbac.authorization.k8s.io";

    private final Random random;

    RbacGenerator(long seed) {
        random = new Random(seed);
    }

    /** What exists for one actor: some rules that it holds, its verbs on RBAC, and perhaps the objects that it will apply. */
    List<ObjectNode> world(String actor) {
        List<ObjectNode> objects = new ArrayList<>(List.of(
                Json.yaml("{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + actor + "}}"),
                role("Role", actor + "-held", rules(3)),
                binding(actor + "-held", "Role", actor + "-held", actor),
                role("ClusterRole", "$NS-" + actor, rules(1)),
                role(
                        "Role",
                        actor + "-verbs",
                        List.of(
                                "{apiGroups: [" + RBAC + "], resources: [roles, rolebindings], verbs: "
                                        + pick(
                                                "[get, create, patch]",
                                                "[get, create, patch]",
                                                "[get, create, patch]",
                                                "[get, patch]",
                                                "[get, create]",
                                                "[patch, create]")
                                        + "}",
                                "{apiGroups: [" + RBAC + "], resources: [" + pick("roles", "clusterroles")
                                        + "], verbs: [" + pick("bind", "escalate", "list") + "], resourceNames: "
                                        + pick("[]", "[" + actor + "]", "[other]") + "}")),
                binding(actor + "-verbs", "Role", actor + "-verbs", actor)));
        if (random.nextInt(3) == 0) {
            objects.add(role("Role", actor, rules(1)));
        }
        if (random.nextInt(3) == 0) {
            objects.add(ownBinding(actor));
        }
        return objects;
    }

    /** A role and a binding, in either order. The role often repeats a rule that the actor holds. */
    List<ObjectNode> apply(String actor, List<ObjectNode> world) {
        List<ObjectNode> objects = new ArrayList<>(List.of(
                role(
                        "Role",
                        actor,
                        random.nextBoolean()
                                ? List.of(world.get(1).at("/rules/0").toString())
                                : rules(1)),
                ownBinding(actor)));
        objects.forEach(object -> object.withObject("/metadata/labels").put("release", "new"));
        Collections.shuffle(objects, random);
        return objects;
    }

    String request() {
        return (pick("get", "list", "update") + " "
                        + pick("pods", "pods/log", "secrets", "deployments.apps", "deployments.apps/scale", "nodes")
                        + " " + pick("", "a", "b"))
                .strip();
    }

    private ObjectNode ownBinding(String actor) {
        return random.nextInt(4) == 0
                ? binding(actor, "ClusterRole", "$NS-" + actor, actor)
                : binding(actor, "Role", actor, pick(actor, "someone"));
    }

    private List<String> rules(int count) {
        return Stream.generate(() -> "{apiGroups: " + pick("['']", "['']", "[apps]", "['*']") + ", resources: "
                        + pick(
                                "[pods]",
                                "[pods, pods/log]",
                                "['pods/*']",
                                "[secrets]",
                                "['*']",
                                "['*/scale']",
                                "[deployments, nodes]")
                        + ", verbs: " + pick("[get]", "[get, list]", "[update]", "['*']") + ", resourceNames: "
                        + pick("[]", "[]", "[a]", "[a, b]", "['*']") + "}")
                .limit(count)
                .toList();
    }

    private static ObjectNode role(String kind, String name, List<String> rules) {
        return Json.yaml("{apiVersion: " + RBAC + "/v1, kind: " + kind + ", metadata: {name: " + name + "}, rules: "
                + rules + "}");
    }

    private ObjectNode binding(String name, String kind, String role, String account) {
        return Json.yaml("{apiVersion: " + RBAC + "/v1, kind: RoleBinding, metadata: {name: " + name
                + "}, roleRef: {apiGroup: " + RBAC + ", kind: " + kind + ", name: " + role + "}, subjects: ["
                + pick(
                        "{kind: ServiceAccount, name: " + account + "}",
                        "{kind: User, apiGroup: " + RBAC + ", name: 'system:serviceaccount:$NS:" + account + "'}")
                + "]}");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
