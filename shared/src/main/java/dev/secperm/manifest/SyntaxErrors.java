package dev.secperm.manifest;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Words a parser's complaint for the user, without the input text that parsers like to quote. */
final class SyntaxErrors {
    private static final Pattern TEMPLATE_ACTION = Pattern.compile("(?m)^[^#\"'\\n]{0,200}?(\\{\\{)");
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("^(?:[ -]{0,200}|[^#\"':]{0,200}:)(\u00a0)");
    private static final Pattern CODE_FENCE = Pattern.compile("^(```)");
    private static final Pattern QUOTED_INPUT = Pattern.compile(
            "(?s)(,? but (found|got)|:| \\(| ['\"](?![,:\\]}]')|(?<=escape character)|(?<=tag handle)).*");

    private SyntaxErrors() {}

    static BadInputException explain(Position at, String text, String format, String problem) {
        Position template = near(at, text, TEMPLATE_ACTION);
        if (template != null) {
            return unrenderedTemplate(template);
        }
        Position space = near(at, text, NO_BREAK_SPACE);
        if (space != null) {
            return new BadInputException(
                    space, "not valid " + format + ": this is a no-break space (U+00A0); type a plain one");
        }
        Position fence = near(at, text, CODE_FENCE);
        if (fence != null) {
            return new BadInputException(
                    fence, "not valid " + format + ": this is a Markdown code fence; delete the line");
        }
        String cause;
        if (problem.contains("(TAB)")) {
            cause = "a tab is used for indentation; use spaces";
        } else if (problem.contains("cannot start any token")) {
            cause = "a value starts with a reserved character; put it in quotes";
        } else if (problem.contains("<block end>")) {
            cause = "this does not line up with the lines above; check the indentation and quotes";
        } else if (problem.contains("expected ':'")) {
            cause = "the key above has no colon after it";
        } else {
            cause = QUOTED_INPUT.matcher(problem).replaceFirst("");
        }
        return new BadInputException(at, "not valid " + format + ": " + cause);
    }

    static BadInputException unrenderedTemplate(Position at) {
        return new BadInputException(
                at,
                "this is an unrendered template; render it first, as in `helm template CHART | kubectl secperm explain -f -`");
    }

    static BadInputException controlCharacter(String file, String text, int codePoint) {
        return new BadInputException(
                positionOf(file, text, Math.max(0, text.indexOf(codePoint))),
                String.format(Locale.ROOT, "not valid YAML: it holds the control character U+%04X", codePoint));
    }

    /** Where the pattern's group stands on the line of the error or one of the two above it. */
    private static @Nullable Position near(Position at, String text, Pattern pattern) {
        int first = Math.max(1, at.line() - 2);
        List<String> lines =
                text.lines().skip(first - 1L).limit(at.line() - first + 1L).toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher found = pattern.matcher(lines.get(i));
            if (found.lookingAt()) {
                return new Position(at.file(), first + i, found.start(1) + 1);
            }
        }
        return null;
    }

    private static Position positionOf(String file, String text, int offset) {
        int line = 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
        return new Position(file, line, offset - text.lastIndexOf('\n', offset - 1));
    }
}
