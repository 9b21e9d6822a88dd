package dev.secperm.admission.rules;

import dev.secperm.admission.cel.Undecidable;
import dev.secperm.admission.request.Defaults;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs mutating policies that their engine calls in no fixed order. Those whose order decides the result are not evaluated. */
public final class Unordered {
    public static final String REMEDY = "narrow it, or exclude this namespace";

    /**
     * One run of one policy.
     *
     * @param work gives each version of the object in turn, or null if the policy does not apply. It raises {@link
     *     BadInputException} to refuse.
     */
    public record Mutator(Resource policy, Function<Mapping, @Nullable List<Mapping>> work) {}

    private record Step(Mutator by, List<Mapping> versions) {}

    private record Run(
            Mapping result,
            List<Step> steps,
            Set<Mutator> active,
            @Nullable Mutator refuser,
            String reason) {
        boolean endsLike(Run other) {
            return (refuser == null) == (other.refuser == null) && (refuser != null || alike(result, other.result));
        }
    }

    private final Review review;
    private final Map<Mutator, String> undecided = new LinkedHashMap<>();

    private Unordered(Review review) {
        this.review = review;
    }

    /** Returns the mutators that applied. */
    public static List<Mutator> run(Review review, List<Mutator> all) {
        return all.isEmpty() ? all : new Unordered(review).settle(all);
    }

    public static String rivalry(List<ObjectRef> rivals) {
        return "the result depends on the order of "
                + Lists.inWords(
                        rivals.stream().map(ObjectRef::display).distinct().toList()) + ", and their engine keeps none";
    }

    /** Whether two objects differ at most in the order of named items, which bears on no permission. */
    public static boolean alike(Mapping one, Mapping other) {
        return Nodes.same(one, other) || Nodes.same(sorted("", one), sorted("", other));
    }

    private static Node sorted(String name, Node node) {
        Node parts = Nodes.mapParts(node, Unordered::sorted);
        return parts instanceof Node.Sequence list
                        && !List.of("initContainers", "command", "args").contains(name)
                ? Nodes.of(list.items().stream()
                        .sorted(Comparator.comparing(Difference::name).thenComparing(Nodes::display))
                        .toList())
                : parts;
    }

    private List<Mutator> settle(List<Mutator> all) {
        Run run = inOrder(all);
        List<Mutator> rivals = all.size() < 2 || run.active.isEmpty() ? List.of() : rivals(all, run);
        if (!rivals.isEmpty()) {
            run = inOrder(Lists.filter(all, mutator -> !rivals.contains(mutator)));
            rivals.forEach(rival -> undecided.put(rival, rivalry(Lists.map(rivals, each -> each.policy.ref()))));
        }
        undecided.forEach((mutator, reason) -> review.remark(new Remark.NotEvaluated(
                mutator.policy.ref(), reason, true, true, JsonWriter.text(mutator.policy.spec()))));
        for (Step step : run.steps) {
            for (Mapping version : step.versions) {
                if (review.change(version, Attribution.to(step.by.policy, REMEDY))) {
                    review.fillDefaults();
                }
            }
        }
        if (run.refuser != null) {
            Resource policy = run.refuser.policy;
            Verdict verdict =
                    new Verdict(review, policy.ref(), Remark.Action.DENY, () -> JsonWriter.text(policy.spec()));
            verdict.failed(run.reason, policy.body().at());
            verdict.close();
        }
        return Lists.map(run.steps, Step::by);
    }

    /** The reverse order swaps every pair, and the rotations let each policy have the last word. */
    private List<Mutator> rivals(List<Mutator> all, Run forward) {
        List<Mutator> order = new ArrayList<>(all);
        Collections.reverse(order);
        Run backward = inOrder(order);
        List<Mutator> active =
                Lists.filter(all, mutator -> forward.active.contains(mutator) || backward.active.contains(mutator));
        boolean agreed = forward.endsLike(backward);
        order = new ArrayList<>(active);
        for (int turn = 1; agreed && active.size() > 2 && turn < active.size(); turn++) {
            Collections.rotate(order, 1);
            agreed = forward.endsLike(inOrder(order));
        }
        List<Mutator> paired = agreed
                ? List.of()
                : Lists.filter(
                        active,
                        one -> Lists.any(
                                active,
                                other -> one != other
                                        && !inOrder(List.of(one, other)).endsLike(inOrder(List.of(other, one)))));
        return agreed || !paired.isEmpty() ? paired : active;
    }

    private Run inOrder(List<Mutator> order) {
        Mapping object = review.object();
        List<Step> steps = new ArrayList<>();
        Set<Mutator> active = new HashSet<>();
        for (Mutator mutator : order) {
            try {
                List<Mapping> versions = mutator.work.apply(object);
                if (versions != null) {
                    steps.add(new Step(mutator, versions));
                    Mapping last = versions.isEmpty() ? object : versions.get(versions.size() - 1);
                    if (!Nodes.same(object, last)) {
                        active.add(mutator);
                        object = Defaults.fields(review.request(), last);
                    }
                }
            } catch (Undecidable e) {
                undecided.put(mutator, e.reason());
            } catch (BadInputException e) {
                active.add(mutator);
                return new Run(object, steps, active, mutator, e.error().message());
            }
        }
        return new Run(object, steps, active, null, "");
    }
}
