package dev.secperm.admission.plugin;

import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Review;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Derivation;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** A kind of policy, and how one is compiled. Each is a constant, under which a snapshot keeps what was compiled. */
public record PolicyKind<T>(Kind kind, boolean mutates, Function<Resource, T> compiler) {
    /** The good policies by name, and what is to be said of the others. */
    public record Compiled<T>(List<T> policies, Remarks gaps) {}

    private record Compile<T>(PolicyKind<T> type, String namespace) implements Derivation<Compiled<T>> {
        @Override
        public Compiled<T> from(Snapshot snapshot) {
            Query query = Query.all(type.kind, namespace);
            List<Remark> gaps = new ArrayList<>();
            List<T> policies = new ArrayList<>();
            if (snapshot.find(query) instanceof Lookup.Withheld withheld) {
                gaps.add(new Remark.NotEvaluated(query.ref(), "their list " + withheld.reason(), type.mutates));
            }
            for (Resource resource : snapshot.known(type.kind, namespace).stream()
                    .sorted(Comparator.comparing(policy -> policy.ref().name()))
                    .toList()) {
                try {
                    policies.add(type.compiler.apply(resource));
                } catch (BadInputException e) {
                    gaps.add(new Remark.NotEvaluated(
                            resource.ref(), "it is not valid: " + e.error().message(), type.mutates));
                    // One that a cluster holds is not the caller's input.
                    if (resource.body().at() instanceof Position at) {
                        gaps.add(new Remark.Failure(new InputError(
                                Objects.requireNonNullElse(e.error().at(), at),
                                e.error().message())));
                    }
                }
            }
            return new Compiled<>(List.copyOf(policies), new Remarks(List.copyOf(gaps)));
        }
    }

    /** For policies that need no compiling. */
    public static PolicyKind<Resource> plain(Kind kind, boolean mutates) {
        return new PolicyKind<>(kind, mutates, policy -> policy);
    }

    /**
     * Whether the snapshot tells which policies of this kind there are. If not, their engine's webhook is reported as not
     * evaluated.
     */
    public boolean known(Snapshot snapshot, String namespace) {
        return snapshot.complete(kind, namespace)
                || !snapshot.known(kind, namespace).isEmpty();
    }

    public Compiled<T> in(Snapshot snapshot, String namespace) {
        return snapshot.derived(new Compile<>(this, namespace));
    }

    /** The good policies. The review is told of those that could not be listed or compiled. */
    public List<T> read(Review review, String namespace) {
        Compiled<T> compiled = in(review.snapshot(), namespace);
        compiled.gaps.all().forEach(review::remark);
        return compiled.policies;
    }
}
