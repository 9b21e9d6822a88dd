package dev.secperm.shell.run;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.shell.syntax.Word;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The built-in commands that do not change the flow of control, such as {@code cd}, {@code set} and {@code export}. */
record Builtins(Interpreter shell) {
    static final Set<String> DECLARERS = Set.of("export", "local", "readonly", "declare", "typeset");
    private static final Set<String> HARMLESS =
            Set.of(":", "true", "trap", "shopt", "ulimit", "alias", "unalias", "disown");
    private static final Set<String> READERS = Set.of("read", "mapfile", "readarray", "getopts", "let");

    /** Null if it is no such command. */
    @Nullable
    Status run(String name, List<String> arguments) {
        State state = shell.state();
        if (HARMLESS.contains(name)) {
            return Status.OK;
        } else if (READERS.contains(name) || (name.equals("printf") && arguments.contains("-v"))) {
            arguments.stream()
                    .map(word -> word.replaceFirst("(?s)\\W.*", ""))
                    .filter(word -> !word.isEmpty())
                    .forEach(state.variables::forget);
            return Status.UNKNOWN;
        }
        switch (name) {
            case "false" -> {
                return Status.of(Truth.NO);
            }
            case "[", "test" -> {
                return TestExpression.of(
                        name.equals("[") && !arguments.isEmpty()
                                ? arguments.subList(0, arguments.size() - 1)
                                : arguments,
                        false,
                        shell::test);
            }
            case "echo" ->
                state.print(String.join(
                                " ",
                                arguments.stream()
                                        .dropWhile(word -> word.matches("-[neE]+"))
                                        .toList())
                        + (arguments.contains("-n") ? "" : "\n"));
            case "printf" -> state.print(formatted(arguments));
            case "pwd" -> state.print(state.directory + "\n");
            case "cd" -> changeDirectory(Lists.filter(arguments, word -> !word.matches("-[-LP]")));
            case "set" -> set(arguments);
            case "shift" -> shift(arguments.isEmpty() ? "1" : arguments.get(0));
            case "unset" ->
                Lists.filter(arguments, word -> word.matches("\\w+")).forEach(word -> state.variables.set(word, null));
            default -> {
                return null;
            }
        }
        return Status.OK;
    }

    /** Its words are expanded one by one, since an assignment is not split. */
    void declare(String name, List<Word> words) {
        String options = String.join("", Lists.filter(Lists.map(words, Word::plain), word -> word.startsWith("-")));
        for (Word word : words) {
            Assignment assignment = Assignment.of(word);
            if (assignment != null) {
                declare(name, options, assignment.name(), assignment.items(shell));
                continue;
            }
            for (String text : Expander.fields(shell, word)) {
                String[] parts = text.split("=", 2);
                if (parts[0].matches("\\w+")) {
                    declare(name, options, parts[0], parts.length == 2 ? List.of(parts[1]) : null);
                } else if (!Texts.known(parts[0])) {
                    shell.state().variables.loseTrack();
                }
            }
        }
    }

    private void declare(String command, String options, String name, @Nullable List<String> items) {
        Variables variables = shell.state().variables;
        boolean local = !command.equals("export")
                && !command.equals("readonly")
                && !options.matches(".*[gpfF].*")
                && shell.makeLocal(name);
        if (options.matches(".*[Ani].*") && !command.equals("export")) {
            variables.forget(name);
        } else if (items != null || local) {
            variables.set(name, items);
        }
        if (command.equals("export") || options.contains("x")) {
            variables.export(name);
        }
    }

    private static String formatted(List<String> arguments) {
        boolean plain = arguments.size() == 2 && arguments.get(0).matches("%s(\\\\n)?");
        return plain
                ? arguments.get(1) + (arguments.get(0).equals("%s") ? "" : "\n")
                : arguments.size() == 1 && !arguments.get(0).matches("(?s).*[%\\\\].*")
                        ? arguments.get(0)
                        : Texts.UNKNOWN;
    }

    private void changeDirectory(List<String> operands) {
        State state = shell.state();
        String target = operands.isEmpty() || operands.get(0).equals("-") ? Texts.UNKNOWN : operands.get(0);
        String path = target.startsWith("/") ? target : state.directory + "/" + target;
        state.directory = Texts.known(path) && !target.startsWith("~") ? UnixPaths.absolute(path) : Texts.UNKNOWN;
    }

    private void set(List<String> arguments) {
        State state = shell.state();
        for (int i = 0; i < arguments.size(); i++) {
            String word = arguments.get(i);
            if (!word.matches("[-+][a-zA-Z]+")) {
                state.arguments = arguments.subList(word.matches("--?") ? i + 1 : i, arguments.size());
                return;
            }
            boolean named = word.endsWith("o")
                    && ++i < arguments.size()
                    && arguments.get(i).equals("errexit");
            state.exitsOnError = (named || word.contains("e")) ? word.startsWith("-") : state.exitsOnError;
            if (word.startsWith("-") && word.contains("a")) {
                shell.exportAll();
            }
        }
    }

    private void shift(String count) {
        List<String> all = shell.state().arguments;
        int by = count.matches("[0-9]{1,4}") ? Math.min(Integer.parseInt(count), all.size()) : -1;
        shell.state().arguments = by < 0 || all.subList(0, by).contains(Texts.UNKNOWN)
                ? List.of(Texts.UNKNOWN)
                : all.subList(by, all.size());
    }
}
