package dev.secperm.plugin.kubeconfig;

import dev.secperm.plugin.host.Failure;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads {@code --request-timeout} as kubectl does: whole seconds, or Go's {@code 1m30s}. */
final class GoDuration {
    private static final String PART = "([0-9]{1,9}(?:\\.[0-9]{1,9})?)(ms|s|m|h)";
    private static final Map<String, Long> MILLIS = Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L);

    private GoDuration() {}

    static Duration parse(String text) {
        if (text.matches("[0-9]{1,9}")) {
            return Duration.ofSeconds(Long.parseLong(text));
        }
        if (!text.matches("(" + PART + "){1,4}")) {
            throw Failure.usage("--request-timeout takes seconds, or a time such as 500ms, 5s or 1m30s");
        }
        double millis = Pattern.compile(PART)
                .matcher(text)
                .results()
                .mapToDouble(part -> Double.parseDouble(part.group(1)) * MILLIS.getOrDefault(part.group(2), 0L))
                .sum();
        return Duration.ofMillis((long) Math.ceil(millis));
    }
}
