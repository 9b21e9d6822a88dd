package dev.secperm.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.function.FunctionProcess;
import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Loads the native function and OPA with wrk, and prints the table of docs/performance.md. It passes or fails nothing. */
@Isolated
class WebhookBenchmark {
    private static final String IDENTITY =
            "{apiVersion: secperm.dev/v1alpha1, kind: IdentityPolicy, metadata: {name: groups}, spec: {fsGroup: {rule: MustRunAs, ranges: [{min: 1000, max: 2000}]}}}";
    private static final String UNMATCHED =
            "{apiVersion: secperm.dev/v1alpha1, kind: Mutation, metadata: {name: m%d}, spec: {match: {kinds: [{kinds: [Pod]}], namespaces: [other]}, location: spec.hostname, when: self == null, set: x}}";
    private static final String REGO = """
        package system
        patch := [{"op": "add", "path": "/spec/securityContext/fsGroup", "value": 1000}]
        default extra := {}
        extra := {"patchType": "JSONPatch", "patch": base64.encode(json.marshal(patch))} if not input.request.object.spec.securityContext.fsGroup
        main := {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": object.union({"uid": input.request.uid, "allowed": true}, extra)}
        """;
    private static final String LOAD = """
        local requests, n = {}, 0
        function init(args) for body in io.lines(args[1]) do requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body) end end
        function request() n = n % #requests + 1; return requests[n] end
        function done(s, latency) io.stderr:write(string.format("%f %f %d", s.requests / s.duration * 1e6, latency:percentile(99) / 1000, s.errors.status + s.errors.read + s.errors.timeout)) end
        """;

    private interface Starter {
        FunctionProcess start() throws IOException;
    }

    private record Server(String name, String path, String reviews, Starter starter, List<Round> rounds) {
        Server(String name, String path, String reviews, Starter starter) {
            this(name, path, reviews, starter, new ArrayList<>());
        }

        double median(ToDoubleFunction<Round> figure) {
            return Comparison.median(rounds.stream().mapToDouble(figure));
        }
    }

    private record Round(double perSecond, double p99Millis, double mebibytes, double firstMillis) {}

    @TempDir
    Path folder;

    @Test
    void measure() throws IOException {
        Files.write(
                folder.resolve("reviews.jsonl"),
                IntStream.range(0, 4000)
                        .mapToObj(i -> FunctionProcess.review(pod(i)).toString())
                        .toList());
        // Replicas differ in the name of the token's volume.
        Files.write(
                folder.resolve("replicas.jsonl"),
                IntStream.range(0, 20_000)
                        .mapToObj(i -> FunctionProcess.review(pod(i / 10))
                                .toString()
                                .replace("kube-api-access-x", "kube-api-access-" + i))
                        .toList());
        Files.writeString(folder.resolve("load.lua"), LOAD);
        String address = "127.0.0.1:" + FunctionProcess.freePort();
        List<String> opa = List.of(
                "opa",
                "run",
                "--server",
                "--skip-version-check",
                "--log-level=error",
                "--addr=" + address,
                Files.writeString(folder.resolve("rule.rego"), REGO).toString());
        Starter peer = () -> new FunctionProcess(opa, "http://" + address, Map.of());
        Starter own = function(0);
        List<Server> servers = List.of(
                new Server("OPA, pods that all differ", "/", "reviews.jsonl", peer),
                new Server("secperm, pods that all differ", "/mutate", "reviews.jsonl", own),
                new Server("OPA, ten replicas each", "/", "replicas.jsonl", peer),
                new Server("secperm, ten replicas each", "/mutate", "replicas.jsonl", own),
                new Server(
                        "secperm, with 100 more policies that do not match",
                        "/mutate",
                        "reviews.jsonl",
                        function(100)));
        // The servers take turns, so that a slow spell of the machine falls on all of them.
        for (int round = 0; round < Comparison.ROUNDS; round++) {
            for (Server server : servers) {
                server.rounds().add(load(server));
            }
        }
        String table = servers.stream()
                .map(server -> String.format(
                        Locale.ROOT,
                        "| %s | %,.0f | %.1f ms | %.0f MiB | %.0f ms |%n",
                        server.name(),
                        server.median(Round::perSecond),
                        server.median(Round::p99Millis),
                        server.median(Round::mebibytes),
                        server.median(Round::firstMillis)))
                .collect(Collectors.joining(
                        "",
                        "| Server | Reviews a second | p99 | Peak memory | First answer |\n|---|---|---|---|---|\n",
                        ""));
        table += ratios("pods that all differ", servers.get(1), servers.get(0))
                + ratios("ten replicas each", servers.get(3), servers.get(2));
        Files.writeString(Path.of("target/webhook-benchmark.md"), table);
        System.out.print(table);
    }

    private static String ratios(String name, Server ours, Server theirs) {
        return Stream.<ToDoubleFunction<Round>>of(
                        Round::perSecond, Round::p99Millis, Round::mebibytes, Round::firstMillis)
                .map(figure -> String.format(Locale.ROOT, "%.2f", ours.median(figure) / theirs.median(figure)))
                .collect(Collectors.joining(" | ", "| Ratio, " + name + " | ", " |\n"));
    }

    private Starter function(int unmatched) throws IOException {
        Path policies = Files.createDirectory(folder.resolve("policies-" + unmatched));
        Files.writeString(
                policies.resolve("all.yaml"),
                Stream.concat(Stream.of(IDENTITY), IntStream.range(0, unmatched).mapToObj(UNMATCHED::formatted))
                        .collect(Collectors.joining("\n---\n", "---\n", "\n")));
        return () -> FunctionProcess.start(
                List.of(Settings.required("function")), Map.of("SECPERM_POLICY_DIR", policies.toString()));
    }

    private Round load(Server server) throws IOException {
        String review = FunctionProcess.review(pod(0)).toString();
        long begin = System.nanoTime();
        try (FunctionProcess process = server.starter().start()) {
            Result first = awaitAnswer(process, server.path(), review);
            double firstMillis = (System.nanoTime() - begin) / 1e6;
            assertThat(first.out()).contains("\"patch\"", server.name().startsWith("OPA") ? "uid" : "warnings");
            String[] figures = Shell.in(folder)
                    .run(
                            "wrk",
                            "-t1",
                            "-c16",
                            "-d6s",
                            "-s",
                            "load.lua",
                            process.address() + server.path(),
                            "--",
                            server.reviews())
                    .exits(0)
                    .err()
                    .split(" ");
            String peak = Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .findFirst()
                    .orElseThrow()
                    .replaceAll("\\D", "");
            assertThat(figures[2]).as("failed requests").isEqualTo("0");
            return new Round(
                    Double.parseDouble(figures[0]),
                    Double.parseDouble(figures[1]),
                    Double.parseDouble(peak) / 1024,
                    firstMillis);
        }
    }

    private static Result awaitAnswer(FunctionProcess server, String path, String review) {
        return Stream.generate(() -> {
                    LockSupport.parkNanos(2_000_000);
                    return server.post(path, review);
                })
                .limit(5000)
                .filter(result -> result.exit() == 200)
                .findFirst()
                .orElseThrow(() -> new AssertionError(server.log()));
    }

    /** About 4 kB, as a ReplicaSet's pod reaches a webhook. */
    private static ObjectNode pod(int i) {
        ObjectNode pod = Json.yaml("""
            {apiVersion: v1, kind: Pod, metadata: {generateName: app%1$d-6d4cf56db6-, namespace: default, labels: {app: app%1$d, pod-template-hash: 6d4cf56db6, tier: t%2$d},
               annotations: {checksum/config: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f%1$d, prometheus.io/scrape: "true"},
               ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: app%1$d-6d4cf56db6, uid: 5b1f4c1e-0d52-4c6e-9f0b-%1$d, controller: true, blockOwnerDeletion: true}]},
             spec: {securityContext: {runAsUser: %3$d, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}, serviceAccountName: app%1$d, restartPolicy: Always, dnsPolicy: ClusterFirst,
               terminationGracePeriodSeconds: 30, schedulerName: default-scheduler, priority: 0, enableServiceLinks: true, preemptionPolicy: PreemptLowerPriority,
               tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}, {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}],
               containers: [{name: app, image: "example.com/team/app%2$d:1.%1$d", imagePullPolicy: IfNotPresent, args: [--listen=:8080, --config=/etc/app/config.yaml, --workers=%2$d],
                 ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: metrics, containerPort: 9090, protocol: TCP}],
                 resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 256Mi}}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File,
                 livenessProbe: {httpGet: {path: /healthz, port: http, scheme: HTTP}, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3},
                 readinessProbe: {httpGet: {path: /ready, port: http, scheme: HTTP}, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3},
                 securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}},
                 volumeMounts: [{name: tls, mountPath: /etc/tls, readOnly: true}, {name: config, mountPath: /etc/app}, {name: tmp, mountPath: /tmp},
                   {name: kube-api-access-x, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}]}],
               volumes: [{name: tls, secret: {secretName: tls%1$d, defaultMode: 256}}, {name: config, configMap: {name: app%1$d, defaultMode: 420}}, {name: tmp, emptyDir: {}},
                 {name: kube-api-access-x, projected: {defaultMode: 420, sources: [{serviceAccountToken: {expirationSeconds: 3607, path: token}},
                   {configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}}, {downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}}]}}]}}
            """.formatted(i, i % 17, 1000 + i % 50));
        IntStream.range(0, 16 + i % 9)
                .forEach(n -> pod.withObject("/spec/containers/0")
                        .withArray("env")
                        .addObject()
                        .put("name", "APP_SETTING_" + n)
                        .put("value", "value-" + i + "-of-setting-" + n));
        return pod;
    }
}
