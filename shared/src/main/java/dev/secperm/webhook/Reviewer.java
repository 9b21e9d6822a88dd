package dev.secperm.webhook;

import dev.secperm.admission.blame.ChangeRecord;
import dev.secperm.admission.policy.IdentityPolicy;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.policy.OwnPolicies;
import dev.secperm.admission.request.Refusal;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.engine.FileBreakage;
import dev.secperm.evidence.Attribution;
import dev.secperm.image.Images;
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
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The two calls of the webhook. A review that is not one raises {@link BadInputException}.
 *
 * @param namespaces gives null for a namespace that is not known
 * @param namespacesComplete whether every namespace should be known, so that a missing one is a fault and not a gap
 */
public record Reviewer(
        OwnPolicies policies, Function<String, @Nullable Resource> namespaces, boolean namespacesComplete) {
    /** The webhook cannot tell yet. The call must fail, so that the cluster's failurePolicy decides. */
    public static final class Undecided extends RuntimeException {
        public Undecided(String message) {
            super(message, null, false, false);
        }
    }

    public static OwnPolicies policies(List<Mutation> mutations, List<IdentityPolicy> identities) {
        return OwnPolicies.of(mutations, identities, () -> new FileBreakage(Snapshot.EMPTY, Images.NONE));
    }

    public Answer mutate(Mapping body) {
        return answer(body, this::mutate);
    }

    /** A policy may change between the two calls for one pod, so what a set that was {@code justReplaced} accepts is accepted. */
    public Answer validate(Mapping body, Supplier<List<Reviewer>> justReplaced) {
        Answer answer = answer(body, this::validate);
        boolean pod = Kind.POD
                .title()
                .equals(body.mapping("request").mapping("object").text("kind"));
        return answer.refusal() == null || !pod
                ? answer
                : justReplaced.get().stream()
                        .map(earlier -> earlier.answer(body, earlier::validate))
                        .filter(earlier -> earlier.refusal() == null)
                        .findFirst()
                        .orElse(answer);
    }

    private Answer answer(Mapping body, BiFunction<String, Review, Answer> call) {
        Incoming incoming = Incoming.of(body);
        Request request = incoming.request();
        if (request == null) {
            return new Answer(incoming.uid(), "", null, List.of(), List.of(), List.of());
        }
        Resource namespace = namespaces.apply(request.namespace());
        Snapshot snapshot = namespace == null
                ? Snapshot.EMPTY
                : Snapshot.EMPTY.builder().add(namespace).build();
        return call.apply(incoming.uid(), new Review(request, snapshot));
    }

    private Answer mutate(String uid, Review review) {
        Resource sent = review.request().resource();
        policies.mutate(review);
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
            return finish(uid, review, List.of(), List.of(), List.of());
        }
        Resource changed = sent.withBody(ChangeRecord.write(review.object(), changes));
        return finish(
                uid,
                review,
                Difference.between(sent.body(), changed.body()),
                changes.values().stream().distinct().toList(),
                fileWarnings(review, changed, changes.keySet(), true));
    }

    private Answer validate(String uid, Review review) {
        Resource object = review.request().resource();
        if (object.kind() == Kind.MUTATION || object.kind() == Kind.IDENTITY_POLICY) {
            PolicyCheck.review(review, policies.mutations().rules());
        }
        policies.validate(review);
        return finish(
                uid,
                review,
                List.of(),
                List.of(),
                review.refused()
                        ? List.of()
                        : fileWarnings(
                                review, object, ChangeRecord.read(object.body()).keySet(), false));
    }

    /** An update that leaves the pod's spec alone, such as scaling, has been warned of before. */
    private List<String> fileWarnings(Review review, Resource object, Set<Pointer> ourChanges, boolean causedByUs) {
        Kind kind = object.kind();
        Mapping old = review.request().oldObject();
        if (kind == null || !kind.runsPods() || !review.request().subresource().isEmpty()) {
            return List.of();
        }
        Pointer spec = Pods.templatePath(kind).child("spec");
        boolean seen = old != null && (kind == Kind.POD || Nodes.same(spec.in(old), spec.in(object.body())));
        return seen
                ? List.of()
                : new FileWarnings(policies, review.snapshot(), review::warn).of(object, ourChanges, causedByUs);
    }

    private Answer finish(
            String uid, Review review, List<Difference> patch, List<ObjectRef> changers, List<String> fileWarnings) {
        Remarks remarks = review.remarks();
        if (namespacesComplete && !remarks.notEvaluated().isEmpty() && !review.refused()) {
            throw new Undecided("namespace " + review.request().namespace() + " is not known yet");
        }
        Set<String> warnings = new LinkedHashSet<>(fileWarnings);
        remarks.unsettled()
                .forEach(unsettled -> warnings.add(Warnings.line(unsettled.message(), "; no mutation was applied")));
        remarks.errors().forEach(error -> warnings.add(Warnings.line(error.message(), "; it was skipped")));
        remarks.notEvaluated()
                .forEach(gap -> warnings.add(Warnings.line(gap.policy().display() + ": " + gap.reason(), "")));
        remarks.warnings().forEach(warning -> warnings.add(Warnings.line(warning, "")));
        String refusal = remarks.refusals().stream()
                .map(refused -> refused.summary() + " it: "
                        + refused.violations().stream()
                                .map(Violation::text)
                                .distinct()
                                .collect(Collectors.joining("; ")))
                .collect(Collectors.joining(". "));
        return new Answer(
                uid,
                review.request().resource().ref().display(),
                review.refused() ? refusal : null,
                patch,
                review.refused()
                        ? remarks.refusals().stream()
                                .map(Refusal::policy)
                                .filter(Objects::nonNull)
                                .toList()
                        : changers,
                Warnings.fit(warnings));
    }
}
