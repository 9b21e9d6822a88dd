package dev.secperm.function;

import dev.secperm.admission.policy.IdentityPolicy;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.webhook.Reviewer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The policies in force. A request sees one whole set, and never waits for the next. */
@Singleton
class PolicyStore {
    private static final Logger LOG = Logger.getLogger(PolicyStore.class);

    /** How long replaced policies still count. An API server usually takes less from /mutate to /validate. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    /** The policy is the last good version, or null if there never was one. The fault is null if the latest is good. */
    private record Entry(
            Resource latest,
            @Nullable Object policy,
            @Nullable String fault) {}

    private record Retired(Reviewer reviewer, long nanoTime) {
        boolean recent() {
            return System.nanoTime() - nanoTime < GRACE.toNanos();
        }
    }

    private volatile List<Retired> retired = List.of();
    private final Map<String, Resource> namespaces = new ConcurrentHashMap<>();
    private volatile Map<ObjectRef, Entry> entries = Map.of();
    private volatile @Nullable Reviewer reviewer;

    boolean loaded() {
        return reviewer != null;
    }

    Reviewer reviewer() {
        Reviewer current = reviewer;
        if (current == null) {
            throw new Reviewer.Undecided("the policies are not loaded yet");
        }
        return current;
    }

    List<Reviewer> justReplaced() {
        return retired.stream().filter(Retired::recent).map(Retired::reviewer).toList();
    }

    Map<String, Resource> namespaces() {
        return namespaces;
    }

    /** Takes these as all the policies there are. Only those that changed are compiled again. */
    synchronized void replace(Collection<Resource> policies, boolean namespacesComplete) {
        Map<ObjectRef, Entry> next = new HashMap<>();
        policies.forEach(policy -> next.put(policy.ref(), read(policy, entries.get(policy.ref()))));
        entries = next;
        retired = Stream.concat(
                        Stream.ofNullable(reviewer).map(old -> new Retired(old, System.nanoTime())),
                        retired.stream().filter(Retired::recent))
                .toList();
        reviewer = Reviewer.of(
                inForce(Mutation.class),
                inForce(IdentityPolicy.class),
                next.values().stream()
                        .map(Entry::fault)
                        .filter(Objects::nonNull)
                        .sorted()
                        .toList(),
                namespaces::get,
                namespacesComplete);
    }

    long count(boolean valid) {
        return entries.values().stream()
                .filter(entry -> (entry.fault == null) == valid)
                .count();
    }

    private <T> List<T> inForce(Class<T> type) {
        return entries.values().stream()
                .map(Entry::policy)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    private static Entry read(Resource policy, @Nullable Entry earlier) {
        if (earlier != null && Nodes.same(earlier.latest.body(), policy.body())) {
            return earlier;
        }
        try {
            Entry entry = new Entry(
                    policy, policy.kind() == Kind.MUTATION ? Mutation.of(policy) : IdentityPolicy.of(policy), null);
            LOG.info("loaded " + policy.ref().display());
            return entry;
        } catch (BadInputException e) {
            Object lastGood = earlier == null ? null : earlier.policy;
            LOG.warn(policy.ref().display() + (lastGood == null ? " is skipped: " : " stays as it was: ") + e.error());
            return new Entry(
                    policy,
                    lastGood,
                    policy.ref().display() + (lastGood == null ? "" : ", whose last good version stays in force"));
        }
    }
}
