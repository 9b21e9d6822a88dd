package dev.secperm.shell.run;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.shell.syntax.Command;
import dev.secperm.shell.syntax.Parser;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One shell process. It tells its {@link Machine} of every program that it calls, and learns from it how each ends. */
public final class Interpreter {
    private record Defined(Command body, String script) {}

    /** A running function or sourced file, with the outer values that its {@code local} variables hide. */
    private record Frame(String name, String script, Map<String, Variables.Variable> displaced) {}

    private final Invoked invoked;
    private final Machine machine;
    private final Steps steps;
    private final Map<String, Defined> functions = new HashMap<>();
    private final Deque<Frame> frames = new ArrayDeque<>();
    private Ways ways;
    private boolean exportsAll;
    private int line;
    private boolean tested;
    /** The range of calls made by the innermost test whose branch is being followed. */
    private int firstDeciding;

    private int afterDeciding;

    private Interpreter(Invoked invoked, Machine machine, Steps steps) {
        this.invoked = invoked;
        this.machine = machine;
        this.steps = steps;
        this.ways = new Ways(
                new State(invoked.variables(), invoked.arguments(), invoked.directory()), invoked.conditional(), steps);
        ways.state.exitsOnError = invoked.exitsOnError();
        frames.push(new Frame("main", invoked.name(), new HashMap<>()));
    }

    /** Follows a whole script. Throws {@link Steps.Spent} if the script is too long or too deeply nested. */
    public static Outcome run(Invoked invoked, Machine machine, Steps steps) {
        Interpreter shell = new Interpreter(invoked, machine, steps);
        shell.run(shell.parse(invoked.script()), false);
        return shell.ways.outcome();
    }

    void run(Command command, boolean tested) {
        boolean stopsOnFailure = steps.nested(() -> new Dispatch(this).run(command, tested));
        if (stopsOnFailure && !tested && state().exitsOnError && state().flow == State.Flow.ON) {
            ways.stopOnFailure();
        }
    }

    /** Branches on the last status. {@code firstCall} is the number of the first call that the test made. */
    void decide(int firstCall, Runnable ifSuccess, Runnable ifFailure) {
        int outerFirst = firstDeciding;
        int outerAfter = afterDeciding;
        firstDeciding = firstCall;
        afterDeciding = machine.calls();
        ways.branch(state().last, ifSuccess, ifFailure);
        firstDeciding = outerFirst;
        afterDeciding = outerAfter;
    }

    void givesUp() {
        if (!ways.conditional()) {
            machine.givesUp(callOf(List.of("exit"), List.of()), firstDeciding, afterDeciding);
        }
    }

    /** Runs a command in a subshell. */
    Outcome apart(Command command, boolean tested) {
        Ways outer = ways;
        ways = new Ways(outer.copy(), outer.conditional(), steps);
        state().output = "";
        frames.push(new Frame(frames.element().name, frames.element().script, new HashMap<>()));
        run(command, tested);
        frames.pop();
        Outcome outcome = ways.outcome();
        ways = outer;
        return outcome;
    }

    /** What {@code $(...)} gives. */
    String output(Command command) {
        Outcome outcome = apart(command, true);
        state().last = outcome.status();
        return outcome.output().stripTrailing();
    }

    void take(Outcome outcome) {
        state().last = outcome.status();
        state().print(outcome.output());
    }

    Outcome call(List<String> words, List<String> outputs) {
        return machine.run(callOf(words, outputs));
    }

    private Call callOf(List<String> words, List<String> outputs) {
        return new Call(
                words,
                outputs,
                () -> {
                    steps.take(state().variables.size() / 8);
                    return state().variables.exported();
                },
                state().directory,
                ways.conditional(),
                tested,
                frames.element().script,
                line);
    }

    Status test(String operator, String operand) {
        if (!operator.equals("-v")) {
            return call(List.of("test", operator, operand), List.of()).status();
        }
        String value = Texts.known(operand) ? state().variables.value(operand) : Texts.UNKNOWN;
        return Texts.UNKNOWN.equals(value) ? Status.UNKNOWN : Status.of(Truth.of(value != null));
    }

    void define(Command.Definition function) {
        functions.put(function.name(), new Defined(function.body(), frames.element().script));
    }

    boolean defines(String function) {
        return functions.containsKey(function);
    }

    void callFunction(String name, List<String> arguments, boolean tested) {
        Defined function = functions.get(name);
        if (function == null) {
            return;
        }
        List<String> outer = state().arguments;
        state().arguments = arguments;
        enter(new Frame(name, function.script, new HashMap<>()), function.body, tested);
        state().arguments = outer;
    }

    void source(List<String> arguments, boolean tested) {
        boolean again = arguments.isEmpty() || frames.stream().anyMatch(frame -> frame.script.equals(arguments.get(0)));
        String text = again ? null : machine.source(callOf(Lists.join(List.of("."), arguments), List.of()));
        if (text == null) {
            state().variables.loseTrack();
            state().last = Status.OK;
        } else {
            enter(new Frame("source", arguments.get(0), new HashMap<>()), parse(text), tested);
        }
    }

    private void enter(Frame frame, Command body, boolean tested) {
        frames.push(frame);
        ways.gather(Set.of(State.Flow.RETURN), () -> run(body, tested));
        frames.pop().displaced.forEach(state().variables::restore);
    }

    void evaluate(String text, boolean tested) {
        if (text.startsWith(Texts.UNKNOWN)) {
            runUnknown();
        } else {
            run(parse(text), tested);
        }
    }

    void runUnknown() {
        state().variables.loseTrack();
        take(call(List.of(Texts.UNKNOWN), List.of()));
    }

    private Command parse(String text) {
        steps.take(text.length() / 50);
        return Parser.parse(text);
    }

    /** Saves a variable's value until the current function returns. False outside a function, or if it is local already. */
    boolean makeLocal(String name) {
        Frame frame = frames.element();
        return defines(frame.name)
                && frames.size() > 1
                && frame.displaced.putIfAbsent(name, state().variables.variable(name)) == null;
    }

    void assign(String name, List<String> items, boolean exported) {
        state().variables.set(name, items);
        if (exported || exportsAll) {
            state().variables.export(name);
        }
    }

    void exportAll() {
        exportsAll = true;
    }

    /** Null if it is unset. */
    @Nullable
    List<String> parameter(String name) {
        if (name.matches("[1-9][0-9]{0,3}")) {
            return Expander.item(state().arguments, Integer.parseInt(name) - 1);
        }
        return switch (name) {
            case "0" -> List.of(invoked.name());
            case "@", "*" -> state().arguments;
            case "#" -> List.of(Expander.count(state().arguments));
            case "?" -> List.of(state().last.success() == Truth.YES ? "0" : Texts.UNKNOWN);
            case "$", "!", "-" -> List.of(Texts.UNKNOWN);
            case "PWD" -> List.of(state().directory);
            case "FUNCNAME" -> frames.stream().map(Frame::name).toList();
            case "BASH_SOURCE" -> frames.stream().map(Frame::script).toList();
            case "UID", "EUID" ->
                invoked.bash() ? List.of(invoked.uid()) : state().variables.items(name);
            default -> state().variables.items(name);
        };
    }

    /** A shell does not inherit {@code IFS}. */
    String separators() {
        String own =
                state().variables.changed().contains("IFS") ? state().variables.value("IFS") : null;
        return own == null || !Texts.known(own) ? " \t\n" : own;
    }

    /** A pattern that matches nothing stays as it is. */
    List<String> glob(String pattern) {
        List<String> matches = Texts.known(pattern) ? machine.glob(pattern) : null;
        return matches == null ? List.of(Texts.UNKNOWN) : matches.isEmpty() ? List.of(pattern) : matches;
    }

    void at(int scriptLine, boolean statusTested) {
        line = scriptLine;
        tested = statusTested;
    }

    int calls() {
        return machine.calls();
    }

    boolean bash() {
        return invoked.bash();
    }

    State state() {
        return ways.state;
    }

    Ways ways() {
        return ways;
    }

    Steps steps() {
        return steps;
    }
}
