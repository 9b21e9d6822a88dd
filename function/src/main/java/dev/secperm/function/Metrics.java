package dev.secperm.function;

import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The few numbers that an operator alerts on, in Prometheus' text format. */
@Singleton
class Metrics {
    private static final List<Double> BUCKETS = List.of(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, Double.POSITIVE_INFINITY);

    private final Map<String, LongAdder> reviews = new ConcurrentHashMap<>();
    private final Map<String, LongAdder> failures = new ConcurrentHashMap<>();
    private final List<LongAdder> within =
            BUCKETS.stream().map(bound -> new LongAdder()).toList();
    private final LongAdder nanos = new LongAdder();
    private volatile long latestNanos = Long.MAX_VALUE;

    void answered(String route, String outcome, long took) {
        reviews.computeIfAbsent("route=\"" + route + "\",outcome=\"" + outcome + "\"", labels -> new LongAdder())
                .increment();
        nanos.add(took);
        latestNanos = took;
        for (int i = 0; i < BUCKETS.size(); i++) {
            within.get(i).add(took / 1e9 <= BUCKETS.get(i) ? 1 : 0);
        }
    }

    /** What the latest answer took. */
    long latestNanos() {
        return latestNanos;
    }

    void failed(int status) {
        failures.computeIfAbsent("code=\"" + status + "\"", labels -> new LongAdder())
                .increment();
    }

    String text(Map<String, ? extends Number> policies) {
        StringJoiner lines = new StringJoiner("\n");
        family(lines, "secperm_reviews_total", "counter", reviews);
        family(lines, "secperm_failed_calls_total", "counter", failures);
        family(lines, "secperm_policies", "gauge", policies);
        lines.add("# TYPE secperm_review_seconds histogram");
        for (int i = 0; i < BUCKETS.size(); i++) {
            lines.add("secperm_review_seconds_bucket{le=\"" + (BUCKETS.get(i).isInfinite() ? "+Inf" : BUCKETS.get(i))
                    + "\"} " + within.get(i));
        }
        return lines.add("secperm_review_seconds_sum " + nanos.sum() / 1e9)
                .add("secperm_review_seconds_count " + within.get(within.size() - 1))
                .toString();
    }

    private static void family(StringJoiner lines, String name, String type, Map<String, ? extends Number> values) {
        lines.add("# TYPE " + name + " " + type);
        new TreeMap<>(values).forEach((labels, value) -> lines.add(name + "{" + labels + "} " + value));
    }
}
