package dev.secperm.image.saved;

import dev.secperm.shell.syntax.Command;
import dev.secperm.shell.syntax.Parser;
import dev.secperm.shell.syntax.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects the names of a script's commands, functions and variables. They hold no data, so a snapshot may keep them. */
final class ScriptNames {
    private static final Pattern ASSIGNMENT = Pattern.compile("(\\w+)(?:\\+?=|\\[)");
    private static final Pattern HERE_DOCUMENT = Pattern.compile("(?<!<)<<-?[ \\t]*['\"\\\\]?(\\w+)");
    private static final Set<String> DECLARERS =
            Set.of("export", "local", "declare", "typeset", "readonly", "unset", "read");

    private final List<String> names = new ArrayList<>();

    private ScriptNames() {}

    static List<String> in(String script) {
        ScriptNames found = new ScriptNames();
        found.add(Parser.parse(script));
        HERE_DOCUMENT.matcher(script).results().forEach(opener -> found.names.add(opener.group(1)));
        return found.names;
    }

    private void add(Command command) {
        if (command instanceof Command.Simple simple) {
            addSimple(simple.words());
            simple.redirects().forEach(redirect -> add(redirect.target()));
        } else if (command instanceof Command.For loop) {
            names.add(loop.name());
            loop.words().forEach(this::add);
        } else if (command instanceof Command.Case choice) {
            add(choice.word());
        } else if (command instanceof Command.Definition function) {
            names.add(function.name());
        } else if (command instanceof Command.Redirected redirected) {
            redirected.redirects().forEach(redirect -> add(redirect.target()));
        } else if (command instanceof Command.Test test) {
            test.words().forEach(this::add);
        } else if (command instanceof Command.Arithmetic arithmetic) {
            names.addAll(arithmetic.assigned());
        }
        command.parts().forEach(this::add);
    }

    private void addSimple(List<Word> words) {
        String program = null;
        for (Word word : words) {
            Matcher assignment = ASSIGNMENT.matcher(word.start());
            if (assignment.lookingAt() && (program == null || DECLARERS.contains(program))) {
                names.add(assignment.group(1));
            } else if (program == null) {
                program = word.plain();
                names.add(program);
            }
            add(word);
        }
    }

    private void add(Word word) {
        for (Word.Part part : word.parts()) {
            if (part instanceof Word.Parameter parameter) {
                names.add(parameter.name());
                add(parameter.argument());
            } else if (part instanceof Word.Output output) {
                add(output.body());
            } else if (part instanceof Word.Opaque opaque) {
                names.addAll(opaque.assigned());
            } else if (part instanceof Word.Items items) {
                items.words().forEach(this::add);
            }
        }
    }
}
