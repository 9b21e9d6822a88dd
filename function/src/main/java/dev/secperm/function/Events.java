package dev.secperm.function;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.webhook.WorkloadEvent;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Records findings as Events, off the request's path and at a bounded rate. What does not fit is dropped. */
@Singleton
class Events {
    private static final Logger LOG = Logger.getLogger(Events.class);
    private static final int MOST_WAITING = 200;
    private static final Duration BETWEEN_TWO = Duration.ofMillis(200);
    private static final Duration BETWEEN_ALIKE = Duration.ofMinutes(10);

    private final BlockingQueue<WorkloadEvent> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
    private final Cache<List<Object>, Boolean> recent = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(BETWEEN_ALIKE)
            .build();
    private volatile boolean started;
    private boolean failing;

    /** Until this is called, as it never is without a cluster, nothing is recorded. */
    @SuppressWarnings("FutureReturnValueIgnored") // It catches what it can meet, and runs until shutdown.
    void start(KubernetesClient client, ScheduledExecutorService timer) {
        started = true;
        timer.scheduleWithFixedDelay(
                () -> Optional.ofNullable(waiting.poll()).ifPresent(event -> send(event, client)),
                0,
                BETWEEN_TWO.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    void record(WorkloadEvent event) {
        List<Object> key = List.of(event.workload(), event.uid(), event.reason());
        if (started && recent.asMap().putIfAbsent(key, true) == null && !waiting.offer(event)) {
            recent.invalidate(key);
        }
    }

    private void send(WorkloadEvent event, KubernetesClient client) {
        ObjectRef workload = event.workload();
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        Mapping body = Nodes.mapping(
                "apiVersion",
                "v1",
                "kind",
                "Event",
                "metadata",
                Nodes.mapping("generateName", "secperm-", "namespace", workload.namespace()),
                "involvedObject",
                Nodes.mapping(
                        "apiVersion",
                        event.apiVersion(),
                        "kind",
                        workload.kind(),
                        "namespace",
                        workload.namespace(),
                        "name",
                        workload.name(),
                        "uid",
                        event.uid()),
                "type",
                "Warning",
                "reason",
                event.reason(),
                "message",
                event.message(),
                "source",
                Nodes.mapping("component", "secperm"),
                "count",
                1,
                "firstTimestamp",
                now,
                "lastTimestamp",
                now);
        try {
            client.genericKubernetesResources(PolicyWatch.type(Kind.EVENT))
                    .inNamespace(workload.namespace())
                    .resource(client.getKubernetesSerialization()
                            .unmarshal(JsonWriter.text(body), GenericKubernetesResource.class))
                    .create();
            failing = false;
        } catch (RuntimeException e) {
            if (!failing) {
                LOG.warn("cannot record Events: "
                        + (e instanceof KubernetesClientException refusal
                                ? "HTTP " + refusal.getCode()
                                : e.getClass().getName()));
            }
            failing = true;
        }
    }
}
