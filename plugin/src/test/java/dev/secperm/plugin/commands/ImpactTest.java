package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Tree;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code impact} on files. */
class ImpactTest {
    private static final String FILES = """
            == now/all.yaml
            apiVersion: v1
            kind: Namespace
            metadata: {name: default, labels: {team: a}}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: git}
            spec:
              template:
                spec:
                  securityContext: {runAsUser: 0}
                  containers:
                  - {name: git, image: "example.com/git:1", command: [ssh, -i, /ssh/id_rsa, host], volumeMounts: [{name: ssh, mountPath: /ssh}]}
                  volumes: [{name: ssh, secret: {secretName: ssh, defaultMode: 0400}}]
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              template:
                spec:
                  securityContext: {runAsUser: 1000, runAsGroup: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
                  containers:
                  - name: web
                    image: example.com/web:1
                    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
                    command: [cat, /tls/key]
                    volumeMounts: [{name: tls, mountPath: /tls}]
                  volumes: [{name: tls, secret: {secretName: tls, defaultMode: 0400}}]
            == fsgroup.yaml
            apiVersion: policies.kyverno.io/v1
            kind: MutatingPolicy
            metadata: {name: fsgroup}
            spec:
              matchConstraints:
                namespaceSelector: {matchLabels: {team: a}}
                resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
              mutations:
              - patchType: ApplyConfiguration
                applyConfiguration: {expression: "Object{spec: Object.spec{securityContext: Object.spec.securityContext{fsGroup: 2000}}}"}
            == restricted.yaml
            {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}
            """;
    private static final String CHECK = """
            apiVersion: policies.kyverno.io/v1
            kind: ValidatingPolicy
            metadata: {name: check}
            spec:
              validationActions: [%s]
              matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
              validations: [{expression: "%s", message: no root}]
            """;
    private static final String GROUPS = ".groups[] | [.effect, .cause, .objects[]] | join(\" \")";

    private Tree tree;

    @BeforeEach
    void write(@TempDir Path folder) {
        tree = new Tree(folder).write(FILES);
    }

    private Result impact(String arguments) {
        return tree.shell().secperm(("impact --given now " + arguments).split(" "));
    }

    @Test
    void aDefaultFsGroupBreaksOneWorkloadAndCuresAnother() {
        Map<String, String> before = tree.contents();
        Result result = impact("-f fsgroup.yaml -o json").exits(1).matchesSchema();

        assertThat(result.texts(GROUPS))
                .containsExactly(
                        "newly broken MutatingPolicy//fsgroup Deployment/default/git",
                        "widened MutatingPolicy//fsgroup Deployment/default/web",
                        "cured MutatingPolicy//fsgroup Deployment/default/web");
        assertThat(result.texts(".cured[].id")).containsExactly("file-unreadable");
        assertThat(impact("-f fsgroup.yaml").out())
                .contains(
                        "newly broken: 1 workload, through MutatingPolicy fsgroup",
                        "1 newly broken, 1 widened, 1 cured in 2 workloads");
        assertThat(tree.changedSince(before)).isEmpty();
    }

    @Test
    void theOldTextOfAnAnnotationIsNotShown() {
        tree.write("pod.yaml", """
            {apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {db: "postgres://me:hunter2@db"}}, spec: {containers: [{name: c, image: x}]}}
            """);
        tree.write("redact.yaml", """
            {apiVersion: secperm.dev/v1alpha1, kind: Mutation, metadata: {name: redact},
             spec: {location: metadata.annotations.db, set: redacted}}
            """);

        for (String command :
                List.of("impact --given pod.yaml -f redact.yaml", "explain -f pod.yaml --given redact.yaml -o json")) {
            assertThat(tree.shell().secperm(command.split(" ")).exits(0).out())
                    .contains("redacted")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void aHarmlessChangeToPodsIsNamed() {
        String policy =
                Settings.root().resolve("examples/policies/cap-memory.yaml").toString();
        tree.write(
                "now/all.yaml",
                tree.read("now/all.yaml").replace("command: [cat, /tls/key]", "resources: {limits: {memory: 8Gi}}"));

        assertThat(tree.shell()
                        .secperm("impact", "--given", "now", "-f", policy)
                        .exits(0)
                        .out())
                .contains(
                        "pods changed: 1 workload, by Mutation cap-memory-limit",
                        "Deployment default/web",
                        "spec.containers[web].resources.limits.memory goes from 8Gi to 5Gi",
                        "no new findings in 2 workloads; pods change in 1")
                .doesNotContain("default/git");
        assertThat(tree.shell()
                        .secperm("impact", "--given", "now", "--given", policy, "-f", policy)
                        .exits(0)
                        .out())
                .doesNotContain("pods change");
    }

    @Test
    void aPathThatStillFailsIsNotCalledCured() {
        tree.write(
                "now/all.yaml", tree.read("now/all.yaml").replace("[cat, /tls/key]", "[mongod, --keyFile, /tls/key]"));

        assertThat(impact("-f fsgroup.yaml -o json").texts(".cured[].id")).containsExactly("file-unreadable");
        assertThat(impact("-f fsgroup.yaml").exits(1).out())
                .contains("newly broken: 2 workloads")
                .doesNotContain("cured");
    }

    @Test
    void thePrintedCommandMakesTheFix() {
        String help =
                impact("-f fsgroup.yaml -o json").texts(".findings[0].help").get(0);

        assertThat(tree.shell()
                        .secperm(help.replaceFirst("(?s).*`kubectl secperm (fix[^`]*)`.*", "$1 -o yaml --unsafe")
                                .split(" "))
                        .out())
                .contains("initContainers:");
    }

    @Test
    void aNamespaceKeepsItsOtherLabels() {
        assertThat(impact("-f restricted.yaml --given fsgroup.yaml -o json")
                        .exits(1)
                        .texts(GROUPS))
                .containsExactly("newly refused Namespace//default Deployment/default/git");
    }

    @Test
    void oldFindingsDoNotFailANewVersion() {
        tree.write("next.yaml", tree.read("now/all.yaml").replace("web:1", "web:2"));
        assertThat(impact("-f next.yaml").exits(0).out()).startsWith("no new findings in 2 workloads");

        tree.write("next.yaml", tree.read("now/all.yaml").replace("runAsUser: 0", "runAsUser: 7"));
        assertThat(impact("-f next.yaml -o json").exits(1).texts(".findings[].object"))
                .containsOnly("Deployment/default/git");
    }

    @Test
    void anAuditIsToldAndFailsNothing() {
        tree.write("check.yaml", CHECK.formatted("Audit", "object.spec.securityContext.runAsUser > 0"));

        assertThat(impact("-f check.yaml").exits(0).out())
                .contains("newly flagged: 1 workload, by ValidatingPolicy check", "Deployment default/git", "no root");
    }

    @Test
    void aPolicyThatCannotBeEvaluatedDoesNotPass() {
        tree.write("check.yaml", CHECK.formatted("Deny", "http.Get('x').ok"));

        assertThat(impact("-f check.yaml -o json").exits(2).findings()).containsExactly("not-judged");
        assertThat(impact("-f check.yaml --ignore not-judged").exits(0).out()).contains("not checked:", "1 policy");
    }

    @Test
    void aNewReleaseHasStricterLevels() {
        tree.write(
                "now/all.yaml",
                tree.read("now/all.yaml")
                        .replace("team: a", "pod-security.kubernetes.io/enforce: baseline")
                        .replace(
                                "command: [cat, /tls/key]", "livenessProbe: {httpGet: {host: example.com, port: 80}}"));

        assertThat(impact("--kubernetes-version 1.33 --to-version 1.34 -o json")
                        .exits(1)
                        .texts(".groups[] | .effect, .objects[]"))
                .containsExactly("newly refused", "Deployment/default/web");
    }

    @Test
    void explainPointsToIt() {
        assertThat(tree.shell()
                        .secperm("explain", "-f", "fsgroup.yaml")
                        .told("hint")
                        .get(0))
                .contains("kubectl secperm impact -f fsgroup.yaml --live -A");
    }

    @ParameterizedTest
    @CsvSource({
        "impact -f fsgroup.yaml, say what exists",
        "impact --given now, say what changes",
        "impact --given now --to-version x, such as 1.37",
        "impact --given now -f missing.yaml, missing.yaml"
    })
    void badUsageIsNamed(String line, String message) {
        assertThat(tree.shell().secperm(line.split(" ")).exits(2).err()).contains(message);
    }
}
