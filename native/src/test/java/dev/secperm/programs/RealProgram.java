package dev.secperm.programs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A program that is installed on the node, run in a pod with its key at {@code /keys/key}. */
enum RealProgram {
    MONGOD("Waiting for connections", "too open|Error reading file|Unable to acquire security key", """
        containers:
        - name: program
          command: [$P/mongodb/bin/mongod, --replSet, main, --keyFile, /keys/key, --dbpath, /scratch, --nounixsocket]
        """),
    SSH("logged in", "bad permissions|Load key .*Permission denied", """
        containers:
        - name: program
          command: [$P/openssh/bin/ssh, -i, /keys/key, -p, "2222", -oConnectionAttempts=60, -oBatchMode=yes, -oStrictHostKeyChecking=no,
                    -oUserKnownHostsFile=/dev/null, postgres@127.0.0.1, echo, logged, in]
        - name: server
          securityContext: {runAsUser: 999}
          command: [sh, -c, 'echo "$PUBLIC" >/scratch/allowed; $P/openssh/bin/ssh-keygen -qt ed25519 -N "" -f /scratch/host;
                    exec $P/openssh/bin/sshd -De -f /dev/null -p 2222 -h /scratch/host -oAuthorizedKeysFile=/scratch/allowed -oStrictModes=no']
          env: [{name: PUBLIC, valueFrom: {secretKeyRef: {name: ssh, key: public}}}]
        """),
    POSTGRES("ready to accept connections", "private key file|could not load server certificate", """
        initContainers:
        - name: initdb
          command: [$P/postgresql/bin/initdb, --no-sync, --locale=C, -D, /scratch/data]
        containers:
        - name: program
          command: [$P/postgresql/bin/postgres, -D, /scratch/data, -c, ssl=on, -c, ssl_key_file=/keys/key, -c, ssl_cert_file=/keys/public, -k, /scratch]
        """);

    /** The folder that holds the programs, and an image with the C library that they need. */
    record Installation(String folder, String image) {
        static Installation fromSettings() {
            return new Installation(Settings.required("programs"), Settings.required("programsImage"));
        }

        /** Makes a Secret for each program, and a claim on the folder, which Pod Security allows where a hostPath is not. */
        void createKeys(Cluster cluster, Path scratch) {
            Shell shell = Shell.in(scratch);
            shell.run(folder + "/openssh/bin/ssh-keygen", "-t", "ed25519", "-N", "", "-f", "ssh")
                    .exits(0);
            shell.run("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=db -keyout postgres -out postgres.pub"
                            .split(" "))
                    .exits(0);
            cluster.kubectl("create", "secret", "generic", "mongod", "--from-literal=key=placeholder");
            for (String name : List.of("ssh", "postgres")) {
                cluster.kubectl(
                        "create",
                        "secret",
                        "generic",
                        name,
                        "--from-file=key=" + scratch.resolve(name),
                        "--from-file=public=" + scratch.resolve(name + ".pub"));
            }
            cluster.apply("""
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: $NS}
                spec: {capacity: {storage: 1Gi}, accessModes: [ReadOnlyMany], hostPath: {path: %s}}
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: programs}
                spec: {storageClassName: "", volumeName: $NS, accessModes: [ReadOnlyMany], resources: {requests: {storage: 1Gi}}}
                """.formatted(folder));
        }
    }

    private final String success;
    private final Pattern refusal;
    private final String containers;

    RealProgram(String success, String refusal, String containers) {
        this.success = success;
        this.refusal = Pattern.compile(refusal);
        this.containers = containers;
    }

    ObjectNode spec(Installation installation, int uid, Integer fsGroup, int mode) {
        ObjectNode spec =
                Json.yaml((containers + """
            securityContext: {runAsUser: %d, runAsGroup: %d, fsGroup: %d}
            volumes:
            - {name: keys, secret: {secretName: %s, defaultMode: %d}}
            - {name: work, emptyDir: {}}
            - {name: programs, persistentVolumeClaim: {claimName: programs, readOnly: true}}
            """.formatted(uid, uid, fsGroup, name().toLowerCase(Locale.ROOT), mode))
                        .replace("$P/", installation.folder() + "/"));
        for (JsonNode container : Json.query(spec, "(.initContainers // [])[], .containers[]")) {
            ArrayNode mounts = ((ObjectNode) container)
                    .put("image", installation.image())
                    .put("imagePullPolicy", "IfNotPresent")
                    .putArray("volumeMounts");
            mounts.addObject().put("name", "work").put("mountPath", "/scratch");
            mounts.addObject().put("name", "programs").put("mountPath", installation.folder());
            if (container.get("name").asText().equals("program")) {
                mounts.addObject().put("name", "keys").put("mountPath", "/keys");
            }
        }
        return spec;
    }

    /** The log, once it shows that the program took its key or refused it. */
    String awaitOutcome(Cluster cluster, String pod) {
        Supplier<String> log = () -> cluster.shell()
                .run("kubectl", "logs", "-n", cluster.namespace(), pod, "-c", "program")
                .out();
        cluster.await(
                pod + " to accept or refuse its key",
                () -> accepted(log.get()) || refusal.matcher(log.get()).find());
        return log.get();
    }

    boolean accepted(String log) {
        return log.contains(success);
    }
}
