package dev.secperm.evidence;

import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The answer to "is this allowed?", with the conditions on which it holds. */
public record Judgement(Truth truth, Evidence evidence, List<Condition> conditions) {
    public static final Judgement DENIED = new Judgement(Truth.NO, Evidence.DERIVED, List.of());
    public static final Judgement ALLOWED = new Judgement(Truth.YES, Evidence.DERIVED, List.of());
    private static final Judgement OPEN = new Judgement(Truth.UNKNOWN, Evidence.DERIVED, List.of());
    private static final List<Evidence> GRADES = List.of(Evidence.DERIVED, Evidence.ASSUMED, Evidence.SUSPECTED);

    /**
     * Asks on the strongest readings that give an answer, so that a condition is named only if it matters. A mere
     * possibility can show a danger, but cannot show that all is well.
     */
    public static <A, B> Judgement of(List<Reading<A>> as, List<Reading<B>> bs, BiFunction<A, B, Truth> question) {
        // Most ids and modes are certain, and most of those allow what is asked.
        Reading<A> firstA = as.get(0);
        Reading<B> firstB = bs.get(0);
        if (firstA.plain() && firstB.plain() && question.apply(firstA.value(), firstB.value()) == Truth.YES) {
            return ALLOWED;
        }
        for (Evidence grade : GRADES) {
            for (Reading<A> a : as) {
                for (Reading<B> b : bs) {
                    boolean twoGuesses = a.evidence() == Evidence.SUSPECTED && b.evidence() == Evidence.SUSPECTED;
                    if (a.evidence().weakest(b.evidence()) != grade || twoGuesses) {
                        continue;
                    }
                    Truth truth = question.apply(a.value(), b.value());
                    if (truth == Truth.NO || (truth == Truth.YES && grade != Evidence.SUSPECTED)) {
                        return new Judgement(truth, grade, Lists.join(a.conditions(), b.conditions()));
                    }
                }
            }
        }
        return OPEN;
    }

    /** Both must allow. Of two denials the surer one stands. */
    public Judgement and(Judgement other) {
        if (denied() || other.denied()) {
            boolean surer = !other.denied() || evidence.compareTo(other.evidence) <= 0;
            return denied() && surer ? this : other;
        }
        if (!allowed() || !other.allowed()) {
            return OPEN;
        }
        return evidence.compareTo(other.evidence) >= 0 ? this : other;
    }

    public boolean denied() {
        return truth == Truth.NO;
    }

    public boolean allowed() {
        return truth == Truth.YES;
    }

    /** The answer for a report, null if it is unknown or rests on a guess. */
    public @Nullable Boolean reported() {
        return (truth == Truth.UNKNOWN || evidence == Evidence.SUSPECTED) ? null : allowed();
    }
}
