package dev.secperm.admission;

import dev.secperm.admission.request.Defaults;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Attribution;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes an object, or a workload's pod, through the chain. The actor is null for whoever calls the cluster. */
public record Replay(
        Snapshot snapshot, Chain chain, @Nullable User actor) {
    /** The object itself, as it would be stored. */
    public Admission object(Resource resource, Request.Operation operation, @Nullable Mapping old) {
        return run(new Request(resource, operation, old, actor, "", false), null);
    }

    /** One request, with the SCC or PSP that is known to have won, if any. */
    public Admission run(Request request, @Nullable ObjectRef recorded) {
        Review review = review(request, recorded);
        return result(request.resource().body(), only -> Pointer.ROOT, List.of(review));
    }

    /** The workload's pod, after the workload and each object between them have been admitted in turn. */
    public Admission pod(Workload workload) {
        Resource resource = workload.resource();
        if (!resource.stored()) {
            return pod(workload, Request.create(resource, actor));
        }
        // A restart or a fix updates the workload, and that must pass too. A Job cannot be updated.
        return resource.kind() == Kind.JOB || resource.controller() != null
                ? podOfStored(workload)
                : pod(workload, new Request(resource, Request.Operation.UPDATE, resource.body(), actor, "", false));
    }

    /** The pod of a controller that has been admitted already. */
    public Admission podOfStored(Workload workload) {
        return pod(workload, Objects.requireNonNull(Controllers.childOf(workload.resource(), workload)));
    }

    /** The workload's pod as its controller would send it, before any policy has seen it. */
    public Review unjudgedPod(Workload workload) {
        return new Review(Defaults.of(Controllers.podOf(workload, actor), snapshot), snapshot);
    }

    private Admission pod(Workload workload, Request first) {
        List<Review> reviews = new ArrayList<>();
        Request request = first;
        while (request != null) {
            Review review = review(request, null);
            reviews.add(review);
            request = review.refused()
                    ? null
                    : Controllers.childOf(review.request().resource().withBody(review.object()), workload);
        }
        return result(
                workload.pod(),
                review -> review.request().resource().kind() == null
                        ? workload.template()
                        : Pods.templatePath(Objects.requireNonNull(
                                review.request().resource().kind())),
                reviews);
    }

    private Review review(Request request, @Nullable ObjectRef recorded) {
        Review review = new Review(Defaults.of(request, snapshot), snapshot, recorded == null ? null : recorded.name());
        chain.run(review);
        return review;
    }

    private static Admission result(Mapping sent, Function<Review, Pointer> path, List<Review> reviews) {
        Review last = reviews.get(reviews.size() - 1);
        Mapping object = (Mapping)
                Objects.requireNonNull(Nodes.without(path.apply(last).mappingIn(last.object()), Defaults.BUILT_IN));
        List<Admission.Change> changes = new ArrayList<>();
        Difference.between(sent, object).stream().flatMap(Difference::leaves).forEach(leaf -> {
            Node value = leaf.value();
            Stream<Attribution> authors = value != null && value.at() instanceof Attribution by
                    ? Stream.of(by)
                    : reviews.stream()
                            .map(review -> review.remover(path.apply(review).resolve(leaf.path())))
                            .filter(Objects::nonNull);
            authors.findFirst().ifPresent(by -> changes.add(new Admission.Change(leaf, by)));
        });
        return new Admission(
                object,
                changes,
                new Remarks(reviews.stream()
                        .flatMap(review -> review.remarks().all().stream())
                        .distinct()
                        .toList()),
                List.of());
    }
}
