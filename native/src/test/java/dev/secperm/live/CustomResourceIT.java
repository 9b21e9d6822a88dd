package dev.secperm.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A kind that secperm has never heard of is found through discovery, judged and patched. */
@ResourceLock(Lane.CLUSTER)
class CustomResourceIT {
    @Test
    void aGrantForItHasItsGroupAndScope() {
        try (Cluster cluster = new Cluster()) {
            String plural = cluster.namespace() + "s";
            String grant = cluster.namespace() + "-app-requests";
            cluster.apply("""
            {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: $NSs.example.com},
             spec: {group: example.com, scope: Cluster, names: {kind: Gadget, plural: $NSs},
               versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
            ---
            {apiVersion: v1, kind: ServiceAccount, metadata: {name: app}}""");
            try {
                cluster.await(
                        "discovery",
                        () -> cluster.shell().run("kubectl", "get", plural).exit() == 0);
                assertThat(cluster.explain("sa/app", "--can", "list gadget").out())
                        .startsWith("no: ");

                cluster.shell()
                        .secpermOnce(
                                "fix",
                                "sa/app",
                                "-n",
                                cluster.namespace(),
                                "--can",
                                "list gadget",
                                "--apply",
                                "--unsafe")
                        .exits(0);

                String account = "--as=system:serviceaccount:" + cluster.namespace() + ":app";
                cluster.await(
                        "the grant",
                        () -> cluster.shell()
                                        .run("kubectl", "get", plural, account)
                                        .exit()
                                == 0);
                assertThat(cluster.explain("sa/app", "--can", "list " + plural).out())
                        .startsWith("yes: ")
                        .doesNotContain("only if");
            } finally {
                cluster.kubectl("delete", "clusterrole/" + grant, "clusterrolebinding/" + grant, "--ignore-not-found");
            }
        }
    }

    @Test
    void itIsFixedInAWayThatItsApiAccepts() {
        try (Cluster cluster = new Cluster()) {
            String group = cluster.namespace() + ".example.com";
            cluster.apply(
                    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: canaries.$NS.example.com}, spec: {group: $NS.example.com, scope: Namespaced, names: {kind: Canary, plural: canaries, shortNames: [cny]}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}");
            try {
                cluster.kubectl("wait", "--for=condition=Established", "crd/canaries." + group);
                cluster.apply(
                        "{apiVersion: $NS.example.com/v1, kind: Canary, metadata: {name: app}, spec: {template: {spec: {securityContext: {runAsUser: 5, runAsGroup: 5}, containers: [{name: c, image: x, volumeMounts: [{name: v, mountPath: /v}]}], volumes: [{name: v, configMap: {name: kube-root-ca.crt, defaultMode: 256}}]}}}}");
                String target = "cny." + group + "/app";
                assertThat(cluster.explain(target, "-o", "json").exits(1).findings())
                        .containsExactly("file-unreadable");
                Result fix = cluster.shell()
                        .secpermOnce("fix", target, "-n", cluster.namespace(), "--apply", "--unsafe")
                        .exits(0);
                assertThat(cluster.explain(target, "-o", "json").exits(0).findings())
                        .doesNotContain("file-unreadable");
                cluster.shell().run("sh", "-c", fix.told("undo").get(0)).exits(0);
                cluster.explain(target).exits(1);
            } finally {
                cluster.kubectl("delete", "crd/canaries." + group, "--wait=false");
            }
        }
    }
}
