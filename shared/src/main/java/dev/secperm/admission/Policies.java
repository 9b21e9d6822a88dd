package dev.secperm.admission;

import dev.secperm.admission.gatekeeper.Mutator;
import dev.secperm.admission.kubewarden.KubewardenPolicy;
import dev.secperm.admission.policy.IdentityPolicy;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.request.Remarks;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The policies of a snapshot, read once for all the objects of a run. */
public final class Policies {
    private final Snapshot snapshot;
    private final Map<Resource, Object> parsed;
    private final Set<InputError> errors = new LinkedHashSet<>();
    private final Map<Query, List<?>> lists = new HashMap<>();
    private final Map<Query, List<Remarks.NotEvaluated>> gaps = new HashMap<>();

    /** {@code parsed} outlives one run of the engine, so that an expression is compiled once. It compares by identity. */
    Policies(Snapshot snapshot, Map<Resource, Object> parsed) {
        this.snapshot = snapshot;
        this.parsed = parsed;
    }

    public List<Mutation> mutations() {
        return read(Kind.MUTATION, "", Mutation::of);
    }

    public List<IdentityPolicy> identities() {
        return read(Kind.IDENTITY_POLICY, "", IdentityPolicy::of);
    }

    List<Mutator> mutators() {
        return Mutator.KINDS.stream()
                .flatMap(kind -> read(kind, "", Mutator::of).stream())
                .toList();
    }

    List<KubewardenPolicy> kubewarden(String namespace) {
        return Lists.join(
                read(Kind.KUBEWARDEN_CLUSTER_POLICY, "", KubewardenPolicy::of),
                namespace.isEmpty() ? List.of() : read(Kind.KUBEWARDEN_POLICY, namespace, KubewardenPolicy::of));
    }

    /** Every webhook of this kind of configuration. */
    public List<Webhook> webhooks(Kind kind) {
        return read(kind, "", Webhook::in).stream().flatMap(List::stream).toList();
    }

    List<Resource> all(Kind kind) {
        return read(kind, "", resource -> resource);
    }

    /** Bad policies in files. One that a cluster holds is not the caller's input, and counts as not evaluated. */
    public Set<InputError> errors() {
        return errors;
    }

    /** What could not be listed or read, of all that has been asked for so far. */
    List<Remarks.NotEvaluated> gaps(String namespace) {
        return gaps.entrySet().stream()
                .filter(entry -> List.of("", namespace).contains(entry.getKey().namespace()))
                .sorted(Comparator.comparing(entry -> entry.getKey().kind()))
                .flatMap(entry -> entry.getValue().stream())
                .toList();
    }

    @SuppressWarnings("unchecked")
    private <T> List<T> read(Kind kind, String namespace, Function<Resource, T> reader) {
        return (List<T>) lists.computeIfAbsent(Query.all(kind, namespace), query -> {
            boolean mutates = kind != Kind.VALIDATING_WEBHOOKS && kind != Kind.VALIDATING_POLICY;
            if (snapshot.find(query) instanceof Lookup.Withheld withheld) {
                gap(query, new Remarks.NotEvaluated(query.ref(), "their list " + withheld.reason(), mutates));
            }
            List<Object> policies = new ArrayList<>();
            for (Resource resource : snapshot.known(kind, namespace)) {
                try {
                    policies.add(parsed.computeIfAbsent(resource, reader));
                } catch (BadInputException e) {
                    gap(
                            query,
                            new Remarks.NotEvaluated(
                                    resource.ref(),
                                    "it is not valid: " + e.error().message(),
                                    mutates));
                    if (resource.body().at() != null) {
                        errors.add(new InputError(
                                e.error().at() == null
                                        ? Provenance.positionOf(resource.body().at())
                                        : e.error().at(),
                                e.error().message()));
                    }
                }
            }
            return policies;
        });
    }

    private void gap(Query query, Remarks.NotEvaluated gap) {
        gaps.computeIfAbsent(query, key -> new ArrayList<>()).add(gap);
    }
}
