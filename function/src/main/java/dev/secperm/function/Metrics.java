package dev.secperm.function;

import dev.secperm.webhook.Answer;
import dev.secperm.webhook.Noticed;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The few numbers that an operator alerts on. */
@Singleton
class Metrics {
    /** The plain port takes a review from anyone, who could otherwise name namespaces without end. */
    private static final int MOST_FINDING_SERIES = 10_000;

    private final MeterRegistry registry;
    private final Timer reviewTime;
    private final Map<List<String>, Counter> reviews = new ConcurrentHashMap<>();
    private final Map<List<String>, Counter> findings = new ConcurrentHashMap<>();

    Metrics(MeterRegistry registry) {
        this.registry = registry;
        this.reviewTime = Timer.builder("secperm.review")
                .serviceLevelObjectives(Stream.of(1, 5, 25, 100, 500, 2_500)
                        .map(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(registry);
    }

    void watch(@Observes StartupEvent event, PolicyStore policies) {
        registry.gauge("secperm.policies", Tags.of("state", "valid"), policies, store -> store.count(true));
        registry.gauge("secperm.policies", Tags.of("state", "invalid"), policies, store -> store.count(false));
    }

    void answered(String route, Answer answer, long nanos) {
        reviews.computeIfAbsent(
                        List.of(route, answer.outcome()),
                        key -> registry.counter("secperm.reviews", "route", route, "outcome", answer.outcome()))
                .increment();
        reviewTime.record(nanos, TimeUnit.NANOSECONDS);
        for (Noticed finding : answer.findings()) {
            String namespace = answer.subject().namespace();
            boolean room = namespace.length() < 64
                    && (findings.size() < MOST_FINDING_SERIES
                            || findings.containsKey(List.of(finding.id(), namespace)));
            findings.computeIfAbsent(
                            List.of(finding.id(), room ? namespace : ""),
                            key -> registry.counter("secperm.findings", "id", key.get(0), "namespace", key.get(1)))
                    .increment();
        }
    }

    void failed(int status) {
        registry.counter("secperm.failed.calls", "code", String.valueOf(status)).increment();
    }
}
