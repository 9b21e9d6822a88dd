package dev.secperm.programs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real kubectl in a pod is refused. After the fix it must succeed, and have gained nothing else. */
@ResourceLock(value = Lane.CLUSTER, mode = ResourceAccessMode.READ)
@ResourceLock(Lane.OTHER_PROGRAMS)
@NeedsCluster
@EnabledIfSystemProperty(named = "secperm.programs", matches = ".+")
@EnabledIfSystemProperty(named = "secperm.local", matches = ".+")
class RefusedClientIT {
    /** The pod stays Ready, and tries until it succeeds. */
    private static final String LOOP = """
            account=/var/run/secrets/kubernetes.io/serviceaccount
            until $P/kubernetes-client/bin/kubectl --server %s --certificate-authority $account/ca.crt --token "$(cat $account/token)" -n $NS %s; do sleep 1; done
            echo succeeded; exec sleep 999
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            op      | op  | [get]    | []  | get configmaps            | but not list             | configmaps [] [] [list]
            op      | op  | [list]   | []  | get configmaps -A         | ClusterRoleBinding       | configmaps [] [] [list]
            op      | op  | [create] | [a] | create configmap a        | carries no name          | configmaps [] [] [create]
            default | op  | [list]   | []  | get configmaps            | runs as default          | ''
            worker  | wroker | [list] | [] | get configmaps            | wroker                   | configmaps [] [] [list]
            """)
    void itIsExplainedAndCured(
            String account, String subject, String verbs, String names, String request, String reason, String gained) {
        try (Cluster cluster = new Cluster()) {
            ObjectNode deployment = Json.yaml("""
                    {apiVersion: apps/v1, kind: Deployment, metadata: {name: client},
                     spec: {strategy: {type: Recreate}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}}}}
                    """);
            String server =
                    cluster.kubeconfig().at("/clusters/0/cluster/server").asText();
            deployment
                    .withObject("/spec/template")
                    .set(
                            "spec",
                            HostPrograms.spec("sh", "-c", LOOP.formatted(server, request))
                                    .put("hostNetwork", true)
                                    .put("serviceAccountName", account));
            String bound = account.equals("default") ? subject : account;
            cluster.apply("""
                    {apiVersion: v1, kind: ServiceAccount, metadata: {name: %s}}
                    ---
                    {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: [""], resources: [configmaps], verbs: %s, resourceNames: %s}]}
                    ---
                    {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: %s}]}
                    """.formatted(bound, verbs, names, subject));
            cluster.apply(deployment);
            awaitLog(cluster, "forbidden");
            Set<String> before = rights(cluster, account, request);

            assertThat(cluster.explain("deploy/client").exits(1).out()).contains("[request-forbidden]", reason);
            String grant = cluster.namespace() + "-" + account + "-requests";
            try {
                cluster.shell()
                        .secpermOnce("fix", "deploy/client", "-n", cluster.namespace(), "--apply", "--unsafe")
                        .exits(0);
                awaitLog(cluster, "succeeded");

                assertThat(rights(cluster, account, request))
                        .filteredOn(right -> !before.contains(right))
                        .containsExactlyElementsOf(gained.isEmpty() ? List.of() : List.of(gained));
                cluster.explain("deploy/client").exits(0);
            } finally {
                cluster.kubectl(
                        "delete",
                        "deploy/client",
                        "clusterrole/" + grant,
                        "clusterrolebinding/" + grant,
                        "--ignore-not-found");
            }
        }
    }

    /** One line for each verb, as the API server lists them. A right at cluster scope shows in another namespace. */
    private static Set<String> rights(Cluster cluster, String account, String request) {
        return cluster.kubectl(
                        "auth",
                        "can-i",
                        "--list",
                        "--no-headers",
                        "--as=system:serviceaccount:" + cluster.namespace() + ":" + account,
                        "--namespace=" + (request.endsWith("-A") ? "default" : cluster.namespace()))
                .lines()
                .map(line -> line.strip().replaceAll(" +", " "))
                .flatMap(line -> Stream.of(line.substring(line.lastIndexOf('[') + 1, line.length() - 1)
                                .split(" "))
                        .map(verb -> line.substring(0, line.lastIndexOf('[') + 1) + verb + "]"))
                .collect(Collectors.toSet());
    }

    private static void awaitLog(Cluster cluster, String word) {
        cluster.await(
                "the client to log " + word,
                () -> cluster.shell()
                        .run("kubectl", "logs", "-n", cluster.namespace(), "-l", "a=b")
                        .out()
                        .contains(word));
    }
}
