package dev.secperm.shell.run;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.shell.syntax.Command;
import dev.secperm.shell.syntax.Word;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Carries out one line of words: assignments, then a function, a built-in command or a program. */
record SimpleCommands(Interpreter shell, boolean tested) {
    private static final Map<String, State.Flow> FLOWS = Map.of(
            "exit",
            State.Flow.EXIT,
            "return",
            State.Flow.RETURN,
            "break",
            State.Flow.BREAK,
            "continue",
            State.Flow.CONTINUE);

    void run(Command.Simple command) {
        Status previous = shell.state().last;
        List<Assignment> assignments = command.words().stream()
                .map(Assignment::of)
                .takeWhile(Objects::nonNull)
                .toList();
        List<Word> rest =
                command.words().subList(assignments.size(), command.words().size());
        if (!rest.isEmpty() && Builtins.DECLARERS.contains(rest.get(0).plain())) {
            new Builtins(shell).declare(rest.get(0).plain(), rest.subList(1, rest.size()));
            shell.state().last = Status.OK;
            return;
        }
        List<String> words = rest.stream()
                .flatMap(word -> Expander.fields(shell, word).stream())
                .toList();
        Map<String, Variables.Variable> displaced = new HashMap<>();
        // An assignment has the status of the last command whose output it takes.
        shell.state().last = words.isEmpty() ? Status.OK : previous;
        for (Assignment assignment : assignments) {
            displaced.putIfAbsent(assignment.name(), shell.state().variables.variable(assignment.name()));
            shell.assign(assignment.name(), assignment.items(shell), !words.isEmpty());
        }
        shell.at(command.line(), tested);
        redirected(command.redirects(), outputs -> run(words, outputs));
        if (!words.isEmpty()) {
            displaced.forEach(shell.state().variables::restore);
        }
    }

    /**
     * Runs the body with the files that the redirections write. If they take its standard output, that output is
     * dropped.
     */
    void redirected(List<Command.Redirect> redirects, Consumer<List<String>> body) {
        String printed = shell.state().output;
        body.accept(Lists.map(
                Lists.filter(redirects, Command.Redirect::writesFile),
                redirect -> Expander.text(shell, redirect.target())));
        shell.state().output = Lists.any(redirects, Command.Redirect::takesOutput) ? printed : shell.state().output;
    }

    /** Opens the redirected files of a function, block or built-in command, and runs it. It fails if either step does. */
    void writing(List<String> outputs, Runnable body) {
        Status opened =
                outputs.isEmpty() ? null : shell.call(List.of(), outputs).status();
        body.run();
        shell.state().last = opened == null ? shell.state().last : opened.and(shell.state().last);
    }

    /** {@code -c} clears the environment, and {@code -a} takes the name that the program sees. */
    private void exec(List<String> arguments, List<String> outputs) {
        int program = 0;
        while (program < arguments.size() && arguments.get(program).matches("-[cl]*[acl]")) {
            String option = arguments.get(program);
            if (option.contains("c")) {
                shell.state().variables.clear();
            }
            program += option.endsWith("a") ? 2 : 1;
        }
        shell.take(shell.call(arguments.subList(Math.min(program, arguments.size()), arguments.size()), outputs));
        shell.state().flow = State.Flow.EXIT;
    }

    private void run(List<String> words, List<String> outputs) {
        String name = words.isEmpty() ? "" : words.get(0);
        List<String> arguments = words.isEmpty() ? words : words.subList(1, words.size());
        if (words.isEmpty() || shell.defines(name)) {
            writing(outputs, () -> shell.callFunction(name, arguments, tested));
        } else if (FLOWS.containsKey(name)) {
            leave(Objects.requireNonNull(FLOWS.get(name)), arguments);
        } else if (name.equals("eval")) {
            writing(outputs, () -> shell.evaluate(String.join(" ", arguments), tested));
        } else if (name.equals(".") || name.equals("source")) {
            shell.source(arguments, tested);
        } else if (name.equals("exec") && !arguments.isEmpty()) {
            exec(arguments, outputs);
        } else if (List.of("command", "builtin", "type", "hash", "time", "exec").contains(name)) {
            lookUpOrRun(name, arguments, outputs);
        } else {
            builtinOrProgram(words, outputs);
        }
    }

    private void lookUpOrRun(String name, List<String> arguments, List<String> outputs) {
        List<String> rest =
                arguments.stream().dropWhile(word -> word.startsWith("-")).toList();
        boolean asks = name.equals("type") || name.equals("hash") || arguments.indexOf("-v") == 0;
        if (rest.isEmpty() || (asks && shell.defines(rest.get(0)))) {
            writing(outputs, () -> shell.state().last = Status.OK);
        } else {
            builtinOrProgram(asks ? List.of("which", rest.get(0)) : rest, outputs);
        }
    }

    private void builtinOrProgram(List<String> words, List<String> outputs) {
        Status builtin = new Builtins(shell).run(words.get(0), words.subList(1, words.size()));
        if (builtin == null) {
            shell.take(shell.call(words, outputs));
        } else {
            writing(outputs, () -> shell.state().last = builtin);
        }
    }

    private void leave(State.Flow flow, List<String> arguments) {
        State state = shell.state();
        if (flow == State.Flow.BREAK || flow == State.Flow.CONTINUE) {
            state.last = Status.OK;
        } else if (!arguments.isEmpty()) {
            state.last = Status.of(Texts.equal(arguments.get(0), "0"));
        }
        if (flow == State.Flow.EXIT && state.last.success() == Truth.NO) {
            shell.givesUp();
        }
        state.flow = flow;
    }
}
