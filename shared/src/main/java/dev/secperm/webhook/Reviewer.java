package dev.secperm.webhook;

import dev.secperm.admission.blame.ChangeRecord;
import dev.secperm.admission.policy.IdentityPolicy;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.policy.Mutations;
import dev.secperm.admission.policy.OwnPolicies;
import dev.secperm.admission.request.Refusal;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.engine.Analyses;
import dev.secperm.engine.FileBreakage;
import dev.secperm.evidence.Attribution;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The two calls of the webhook. A review that is not one raises {@link BadInputException}.
 *
 * @param skipped the policies that are not in force as they were written, each with the reason
 * @param namespaces gives null for a namespace that is not known
 * @param namespacesComplete whether every namespace should be known, so that a missing one is a fault and not a gap
 */
public record Reviewer(
        Mutations mutations,
        List<IdentityPolicy> identities,
        List<String> skipped,
        Function<String, @Nullable Resource> namespaces,
        boolean namespacesComplete,
        Analyses.Shared shared) {

    private static final int MOST_EARLIER = 10;

    /** The webhook cannot tell yet. The call must fail, so that the cluster's failurePolicy decides. */
    public static final class Undecided extends RuntimeException {
        public Undecided(String message) {
            super(message, null, false, false);
        }
    }

    /** One request, with the policies and the analyses that judge it. */
    private record Call(String route, String uid, Review review, OwnPolicies policies, Analyses analyses) {}

    public static Reviewer of(
            List<Mutation> mutations,
            List<IdentityPolicy> identities,
            List<String> skipped,
            Function<String, @Nullable Resource> namespaces,
            boolean namespacesComplete) {
        return new Reviewer(
                Mutations.of(mutations),
                identities.stream()
                        .sorted(Comparator.comparing(policy -> policy.ref().name()))
                        .toList(),
                skipped,
                namespaces,
                namespacesComplete,
                new Analyses.Shared());
    }

    public Answer mutate(Mapping body) {
        return answer("mutate", body, this::mutate);
    }

    /**
     * A policy may change between a pod's /mutate and /validate calls, so a pod is also accepted if the policies that were
     * just replaced accept it.
     */
    public Answer validate(Mapping body, Supplier<List<Reviewer>> justReplaced) {
        Answer answer = answer("validate", body, this::validate);
        return answer.refusal() == null || !answer.subject().kind().equals(Kind.POD.title())
                ? answer
                : justReplaced.get().stream()
                        .limit(MOST_EARLIER)
                        .map(earlier -> earlier.answer("validate", body, earlier::validate))
                        .filter(earlier -> earlier.refusal() == null)
                        .findFirst()
                        .orElse(answer);
    }

    private Answer answer(String route, Mapping body, Function<Call, Answer> work) {
        Incoming incoming = Incoming.of(body);
        Request request = incoming.request();
        if (request == null) {
            return new Answer(
                    incoming.uid(),
                    new ObjectRef("", "", ""),
                    null,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of());
        }
        Resource namespace = namespaces.apply(request.namespace());
        Snapshot snapshot = namespace == null
                ? Snapshot.EMPTY
                : Snapshot.EMPTY.builder().add(namespace).build();
        Analyses analyses = Analyses.ofRequest(shared);
        return work.apply(new Call(
                route,
                incoming.uid(),
                new Review(request, snapshot),
                new OwnPolicies(mutations, identities, new FileBreakage(analyses)),
                analyses));
    }

    private Answer mutate(Call call) {
        Review review = call.review;
        Resource sent = review.request().resource();
        call.policies.mutate(review);
        Map<Pointer, ObjectRef> changes = new LinkedHashMap<>();
        for (Difference leaf : review.refused()
                ? List.<Difference>of()
                : Difference.between(sent.body(), review.object()).stream()
                        .flatMap(Difference::leaves)
                        .toList()) {
            Node value = leaf.value();
            Attribution by =
                    value != null && value.at() instanceof Attribution marked ? marked : review.remover(leaf.path());
            Optional.ofNullable(by).map(Attribution::by).ifPresent(policy -> changes.put(leaf.path(), policy));
        }
        if (changes.isEmpty()) {
            return finish(call, List.of(), List.of(), FileWarnings.Found.NOTHING);
        }
        Resource changed = sent.withBody(ChangeRecord.write(review.object(), changes));
        return finish(
                call,
                Difference.between(sent.body(), changed.body()),
                List.copyOf(new LinkedHashSet<>(changes.values())),
                files(call, changed, sent, changes.keySet(), true));
    }

    private Answer validate(Call call) {
        Review review = call.review;
        Resource object = review.request().resource();
        if (object.kind() == Kind.MUTATION || object.kind() == Kind.IDENTITY_POLICY) {
            PolicyCheck.review(review, mutations.rules());
        }
        call.policies.validate(review);
        Set<Pointer> ours = ChangeRecord.read(object.body()).keySet();
        return finish(
                call,
                List.of(),
                List.of(),
                review.refused()
                        ? FileWarnings.Found.NOTHING
                        : files(call, object, FileWarnings.without(object, ours), ours, false));
    }

    /** An update that leaves the pod's spec alone, such as scaling, has been warned of before. */
    private static FileWarnings.Found files(
            Call call, Resource object, Resource before, Set<Pointer> ourChanges, boolean causedByUs) {
        Review review = call.review;
        Kind kind = object.kind();
        Mapping old = review.request().oldObject();
        if (kind == null || !kind.runsPods() || !review.request().subresource().isEmpty()) {
            return FileWarnings.Found.NOTHING;
        }
        Pointer spec = Pods.templatePath(kind).child("spec");
        boolean seen = old != null && (kind == Kind.POD || Nodes.same(spec.in(old), spec.in(object.body())));
        return seen
                ? FileWarnings.Found.NOTHING
                : new FileWarnings(call.policies, call.analyses, review.snapshot(), review::warn)
                        .of(object, before, ourChanges, causedByUs);
    }

    private Answer finish(Call call, List<Difference> patch, List<ObjectRef> changers, FileWarnings.Found found) {
        Review review = call.review;
        Request request = review.request();
        Remarks remarks = review.remarks();
        if (namespacesComplete && !remarks.notEvaluated().isEmpty() && !review.refused()) {
            throw new Undecided("namespace " + review.request().namespace() + " is not known yet");
        }
        Set<String> warnings = new LinkedHashSet<>(
                StatusProbe.is(request)
                        ? StatusProbe.answer(call.route, mutations.rules().size() + identities.size(), skipped)
                        : List.of());
        found.told()
                .forEach(finding -> warnings.add(finding.text("; see " + FileWarnings.command(request.resource()))));
        remarks.unsettled()
                .forEach(unsettled -> warnings.add(Warnings.line(unsettled.message(), "; no mutation was applied")));
        remarks.errors().forEach(error -> warnings.add(Warnings.line(error.message(), "; it was skipped")));
        remarks.notEvaluated()
                .forEach(gap -> warnings.add(Warnings.line(gap.policy().display() + ": " + gap.reason(), "")));
        remarks.warnings().forEach(warning -> warnings.add(Warnings.line(warning, "")));
        return new Answer(
                call.uid,
                request.resource().ref(),
                review.refused() ? refusal(remarks) : null,
                patch,
                review.refused()
                        ? remarks.refusals().stream()
                                .map(Refusal::policy)
                                .filter(Objects::nonNull)
                                .toList()
                        : changers,
                Warnings.fit(warnings),
                found.told(),
                request.dryRun() || call.route.equals("mutate")
                        ? List.of()
                        : WorkloadEvent.of(request.resource(), found.all()));
    }

    private static String refusal(Remarks remarks) {
        return remarks.refusals().stream()
                .map(refused -> refused.summary() + " it: "
                        + refused.violations().stream()
                                .map(Violation::text)
                                .distinct()
                                .collect(Collectors.joining("; ")))
                .collect(Collectors.joining(". "));
    }
}
