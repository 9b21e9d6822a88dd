package dev.secperm.shell.run;

import dev.secperm.evidence.Truth;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Evaluates the words of {@code test}, {@code [} and {@code [[}. */
final class TestExpression {
    private static final Set<String> COMPARISONS =
            Set.of("=", "==", "!=", "=~", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef");
    private static final int MOST_WORDS = 100;

    private final List<String> words;
    private final boolean extended;
    private final BiFunction<String, String, Status> unary;
    private int at;

    private TestExpression(List<String> words, boolean extended, BiFunction<String, String, Status> unary) {
        this.words = words;
        this.extended = extended;
        this.unary = unary;
    }

    /** In {@code [[}, which is {@code extended}, the right side of a comparison is a pattern. The function tests a file or variable. */
    static Status of(List<String> words, boolean extended, BiFunction<String, String, Status> unary) {
        TestExpression test = new TestExpression(words, extended, unary);
        Status status = words.isEmpty() ? Status.of(Truth.NO) : words.size() > MOST_WORDS ? Status.UNKNOWN : test.any();
        return test.at == words.size()
                ? new Status(status.success(), status.needs(), status.against(), false)
                : Status.UNKNOWN;
    }

    private Status any() {
        Status status = all();
        while (take(extended ? "||" : "-o")) {
            status = status.or(all());
        }
        return status;
    }

    private Status all() {
        Status status = one();
        while (take(extended ? "&&" : "-a")) {
            status = status.and(one());
        }
        return status;
    }

    private Status one() {
        int left = words.size() - at;
        if (left >= 3 && COMPARISONS.contains(words.get(at + 1))) {
            at += 3;
            return Status.of(compare(words.get(at - 3), words.get(at - 2), words.get(at - 1)));
        } else if (left >= 2 && take("!")) {
            return one().not();
        } else if (left >= 2 && take("(")) {
            Status inner = any();
            return take(")") ? inner : Status.UNKNOWN;
        } else if (left >= 2 && words.get(at).matches("-[a-zA-Z]")) {
            String operator = words.get(at++);
            String operand = words.get(at++);
            return operator.equals("-z")
                    ? Status.of(Texts.empty(operand))
                    : operator.equals("-n") ? Status.of(Texts.empty(operand).not()) : unary.apply(operator, operand);
        }
        return left == 0
                ? Status.UNKNOWN
                : Status.of(Texts.empty(words.get(at++)).not());
    }

    private Truth compare(String a, String operator, String b) {
        if (operator.matches("==?|!=")) {
            Truth equal = extended ? Texts.matches(b, a) : Texts.equal(a, b);
            return operator.equals("!=") ? equal.not() : equal;
        } else if (!a.matches("-?[0-9]{1,18}") || !b.matches("-?[0-9]{1,18}")) {
            return Truth.UNKNOWN;
        }
        int order = Long.compare(Long.parseLong(a), Long.parseLong(b));
        return switch (operator) {
            case "-eq" -> Truth.of(order == 0);
            case "-ne" -> Truth.of(order != 0);
            case "-lt" -> Truth.of(order < 0);
            case "-le" -> Truth.of(order <= 0);
            case "-gt" -> Truth.of(order > 0);
            case "-ge" -> Truth.of(order >= 0);
            default -> Truth.UNKNOWN;
        };
    }

    private boolean take(String word) {
        boolean seen = at < words.size() && words.get(at).equals(word);
        at += seen ? 1 : 0;
        return seen;
    }
}
