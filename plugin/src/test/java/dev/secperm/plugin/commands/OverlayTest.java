package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Tree;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** -k, with the real kubectl. */
class OverlayTest {
    private Tree tree;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        Tree.needs("kubectl");
        tree = new Tree(folder).write("""
            == base/kustomization.yaml
            resources: [api.yaml]
            == base/api.yaml
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: api.v1}
            spec:
              selector: {matchLabels: {app: api}}
              template:
                metadata: {labels: {app: api}}
                spec:
                  containers:
                  - name: api
                    image: corp.example/api:1
                    volumeMounts: [{name: tls, mountPath: /etc/tls}]
                  volumes:
                  - name: tls
                    secret: {secretName: tls, defaultMode: 0444}
            == dev/kustomization.yaml
            resources: [../base]
            """);
    }

    private void breakBase() {
        tree.write("base/api.yaml", tree.read("base/api.yaml").replace("0444", "444"));
    }

    private List<String> cure() {
        String dev = tree.shell().run("kubectl", "kustomize", "dev").exits(0).out();
        List<String> changed = tree.fix(0, "-k prod --fail-on warning");
        assertThat(tree.judge("kubectl kustomize prod").findings()).doesNotContain("mode-decimal", "file-unreadable");
        assertThat(tree.shell().run("kubectl", "kustomize", "dev").out()).isEqualTo(dev);
        return changed;
    }

    private List<String> place() {
        return tree.explain("-k prod").texts(".findings[0].source | \"\\(.file):\\(.line)\"");
    }

    @Test
    void aFaultOfTheBaseGetsANewPatchWithItsTarget() {
        breakBase();
        tree.write(
                "prod/kustomization.yaml",
                "# prod\nnamespace: prod\nnamePrefix: p-\nnameSuffix: -x\nresources: [../base]\n");

        assertThat(place()).containsExactly("base/api.yaml:15");
        assertThat(cure()).containsExactly("prod/kustomization.yaml", "prod/secperm-deployment-api.v1.yaml");
        assertThat(tree.read("prod/kustomization.yaml")).startsWith("# prod\n").contains("name: api\\.v1");
    }

    @Test
    void thePrintedPatchBuildsAsItIs() {
        breakBase();
        tree.write("prod/kustomization.yaml", "{namespace: prod, namePrefix: p-, resources: [../base]}");

        tree.write(
                "prod/fix.yaml",
                tree.shell().secperm("fix", "-k", "prod", "-o", "patch").out());
        tree.write(
                "prod/kustomization.yaml",
                "{namespace: prod, namePrefix: p-, resources: [../base], patches: [{path: fix.yaml}]}");

        assertThat(tree.judge("kubectl kustomize prod").findings()).isEmpty();
    }

    @Test
    void theOverlaysOwnPatchIsEdited() {
        tree.write("""
            == prod/kustomization.yaml
            {namePrefix: p-, resources: [../base], patches: [{path: tight.yaml}]}
            == prod/tight.yaml
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: api.v1}
            spec:
              template:
                spec:
                  volumes:
                  - {name: tls, secret: {defaultMode: 444}}
            """);

        assertThat(place()).containsExactly("prod/tight.yaml:8");
        assertThat(cure()).containsExactly("prod/tight.yaml");
    }

    @Test
    void anInlineJsonPatchStaysABlock() {
        String kustomization = """
            resources: [../base]
            patches:
            - target: {kind: Deployment}
              patch: |-
                # tight
                - op: replace
                  path: /spec/template/spec/volumes/0/secret/defaultMode
                  value: 444
            namePrefix: p-
            """;
        tree.write("prod/kustomization.yaml", kustomization);

        assertThat(place()).containsExactly("prod/kustomization.yaml:8");
        assertThat(tree.shell().secperm("fix", "-k", "prod").out()).contains("+      value: 292");
        assertThat(cure()).containsExactly("prod/kustomization.yaml");
        assertThat(tree.read("prod/kustomization.yaml")).isEqualTo(kustomization.replace("444", "292"));
    }

    @Test
    void ofTwoCopiesOfABaseOnlyTheBrokenOneIsPatched() {
        tree.write("""
            == a/kustomization.yaml
            {namePrefix: a-, resources: [../base]}
            == b/kustomization.yaml
            namePrefix: b-
            resources: [../base]
            patches: [{target: {kind: Deployment}, patch: '[{"op": "replace", "path": "/spec/template/spec/volumes/0/secret/defaultMode", "value": 555}]'}]
            == prod/kustomization.yaml
            {namePrefix: p-, resources: [../a, ../b]}
            """);

        assertThat(cure()).containsExactly("prod/kustomization.yaml", "prod/secperm-deployment-b-api.v1.yaml");
        assertThat(tree.judge("kubectl kustomize prod")
                        .texts(".workloads[].containers[].files[] | select(.path == \"/etc/tls/*\").mode"))
                .containsExactly("0444", "0555");
    }

    @Test
    void aBaseThatIsNamedIsEditedItself() {
        breakBase();

        assertThat(tree.fix(0, "-k base")).containsExactly("base/api.yaml");
    }

    @Test
    void aBuildThatFailsIsOneLine() {
        tree.write("prod/kustomization.yaml", "resources: [gone.yaml]");

        assertThat(tree.explain("-k prod").exits(2).err())
                .hasLineCount(1)
                .contains("kubectl kustomize failed", "gone.yaml");
    }
}
