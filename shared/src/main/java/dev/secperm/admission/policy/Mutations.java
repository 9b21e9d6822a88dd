package dev.secperm.admission.policy;

import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Confidential;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies mutations in the order of their names, pass after pass, until none would change the object. */
public record Mutations(List<Mutation> rules) {
    private static final int MOST_PASSES = 500;
    /** No API server stores an object anywhere near this large, so rules that keep doubling a value end here. */
    private static final int MOST_VALUES = 1_000_000;

    private record Pass(Mapping before, List<Mutation> changers) {}

    public static Mutations of(List<Mutation> rules) {
        return new Mutations(rules.stream()
                .sorted(Comparator.comparing(rule -> rule.ref().name()))
                .toList());
    }

    /** If they do not settle, the object is left as it was, and the remarks say why. */
    public void admit(Review review) {
        List<Mutation> active = Lists.filter(
                rules,
                rule -> rule.operations().contains(review.request().operation())
                        && rule.match().takesRequest(review));
        if (active.isEmpty()) {
            return;
        }
        int start = review.mark();
        int bound = Math.min(MOST_PASSES, active.size() * active.size() + 10);
        List<Pass> passes = new ArrayList<>();
        Remark.Unsettled unsettled = null;
        while (unsettled == null) {
            int mark = review.mark();
            Mapping before = review.object();
            List<InputError> errors = new ArrayList<>();
            List<Mutation> changers =
                    active.stream().filter(rule -> apply(rule, review, errors)).toList();
            // Rules that merely overwrite each other are a conflict, which the later name wins.
            if (Nodes.same(before, review.object())
                    && changers.stream().map(Footprint::of).noneMatch(rule -> rule.readsWritesOf(rule))) {
                review.undo(mark);
                errors.forEach(error -> review.remark(new Remark.Failure(error)));
                return;
            }
            passes.add(new Pass(before, changers));
            unsettled = stuck(passes, review.object(), bound);
        }
        review.undo(start);
        review.remark(unsettled);
    }

    private static Remark.@Nullable Unsettled stuck(List<Pass> passes, Mapping now, int bound) {
        for (int i = 0; i < passes.size(); i++) {
            if (Nodes.same(passes.get(i).before, now)) {
                return new Remark.Unsettled(
                        changers(passes.subList(i, passes.size())), "the object keeps returning to an earlier state");
            }
        }
        boolean beyondBounds =
                passes.size() >= bound || (passes.size() > 1 && (Nodes.size(now, MOST_VALUES) > MOST_VALUES));
        return beyondBounds
                ? new Remark.Unsettled(
                        changers(passes.subList(passes.size() - 1, passes.size())),
                        "the object is still changing after " + passes.size() + " passes")
                : null;
    }

    private static List<ObjectRef> changers(List<Pass> passes) {
        return passes.stream()
                .flatMap(pass -> pass.changers.stream())
                .map(Mutation::ref)
                .distinct()
                .sorted(Comparator.comparing(ObjectRef::name))
                .toList();
    }

    /** A rule that fails is skipped. Only the last pass's failures count, since another rule may yet add what it lacked. */
    private static boolean apply(Mutation rule, Review review, List<InputError> errors) {
        try {
            if (!review.applies(rule.match().takesObject(review), rule.ref(), true)) {
                return false;
            }
            Mapping changed = rule.apply(review);
            String harm = RolloutGuards.reason(review.request().resource(), review.object(), changed);
            if (harm != null) {
                review.warn(rule.ref().display() + " was skipped: " + harm);
                return false;
            }
            return review.change(
                    changed,
                    Attribution.to(
                            rule.resource(), "narrow its when, or add this namespace to its match.excludedNamespaces"));
        } catch (BadInputException e) {
            Resource object = review.request().resource();
            // CEL quotes values in its messages.
            String why = object.kind() == Kind.SECRET
                    ? "an expression failed"
                    : Confidential.scrubbed(
                            e.error().message(),
                            review.object(),
                            JsonWriter.text(rule.resource().spec()));
            errors.add(new InputError(
                    e.error().at(), rule.ref().display() + " on " + object.ref().display() + ": " + why));
            return false;
        }
    }
}
