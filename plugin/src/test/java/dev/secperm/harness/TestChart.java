package dev.secperm.harness;

import java.nio.file.Path;

/** Small charts, whose one pod runs as uid 1000 and mounts a Secret at /etc/tls. */
public final class TestChart {
    private static final String WORKLOAD = """
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: {{ .Release.Name }}-NAME
        spec:
          selector: {matchLabels: {app: NAME}}
          template:
            metadata: {labels: {app: NAME}}
            spec:
        POD
              containers:
              - name: app
                image: corp.example/app:1
        CONTAINER
                volumeMounts:
                - {name: tls, mountPath: /etc/tls}
                {{- with .Values.mounts }}{{ toYaml . | nindent 8 }}{{ end }}
              volumes:
              - name: tls
                secret:
                  secretName: tls
                  defaultMode: MODE
              {{- with .Values.disks }}{{ toYaml . | nindent 6 }}{{ end }}
        """;

    /** The pod's securityContext is the key {@code identity}. */
    public static final String IDENTITY = "securityContext: {{ toYaml .Values.identity | nindent 8 }}";

    private TestChart() {}

    /** The first two are lines of the pod's spec and of its container. */
    public static String workload(String name, String pod, String container, String mode) {
        return WORKLOAD.replace("NAME", name)
                .replace("POD\n", pod.indent(6))
                .replace("CONTAINER\n", container.indent(8))
                .replace("MODE", mode);
    }

    public static void write(Tree tree, String folder, String values, String... templates) {
        tree.write(
                folder + "/Chart.yaml",
                "{apiVersion: v2, name: " + Path.of(folder).getFileName() + ", version: 1.2.3}");
        tree.write(folder + "/values.yaml", values);
        for (int i = 0; i < templates.length; i++) {
            tree.write(folder + "/templates/t" + i + ".yaml", templates[i]);
        }
    }

    /** One that works as it is, and whose mode is the key {@code tls.bits}. */
    public static void ordinary(Tree tree, String folder) {
        write(
                tree,
                folder,
                "identity: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}\ntls: {bits: 0440}\nmounts: []\ndisks: []\n",
                workload("app", IDENTITY, "", "{{ .Values.tls.bits }}"));
    }
}
