package dev.secperm.shell.run;

import dev.secperm.evidence.Lists;
import dev.secperm.shell.syntax.Word;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A word of the form {@code NAME=VALUE}, {@code NAME+=VALUE} or {@code NAME[INDEX]=VALUE}. */
record Assignment(String name, String operator, Word value) {
    private static final Pattern START = Pattern.compile("([A-Za-z_]\\w*+)(\\+?=|\\[)");

    /** Null for any other word. */
    static @Nullable Assignment of(Word word) {
        Matcher start =
                word.start().indexOf('=') < 0 && word.start().indexOf('[') < 0 ? null : START.matcher(word.start());
        return start != null && start.lookingAt()
                ? new Assignment(start.group(1), start.group(2), word.skip(start.end()))
                : null;
    }

    /** The variable's items afterwards. An array with an index is not followed. */
    List<String> items(Interpreter shell) {
        List<String> old = operator.equals("+=")
                ? Objects.requireNonNullElse(shell.state().variables.items(name), List.of())
                : List.of();
        if (value.parts().get(value.parts().size() - 1) instanceof Word.Items array) {
            return Lists.any(array.words(), word -> word.start().startsWith("["))
                    ? List.of(Texts.UNKNOWN)
                    : Lists.join(old, Expander.list(shell, array.words()));
        }
        String text = Expander.text(shell, value);
        return List.of(operator.equals("[") ? Texts.UNKNOWN : String.join(" ", old) + text);
    }
}
