package dev.secperm.shell.run;

import java.util.List;

/** All that one way through a script has changed in its shell. */
final class State {
    /** What the way does next: go on, or leave its round, loop, function or shell. Later constants leave more. */
    enum Flow {
        ON,
        CONTINUE,
        BREAK,
        RETURN,
        EXIT
    }

    final Variables variables;
    List<String> arguments;
    String directory;
    String output = "";
    boolean exitsOnError;
    Flow flow = Flow.ON;
    Status last = Status.OK;

    State(Variables variables, List<String> arguments, String directory) {
        this.variables = variables;
        this.arguments = arguments;
        this.directory = directory;
    }

    State copy() {
        State copy = new State(variables.copy(), arguments, directory);
        copy.output = output;
        copy.exitsOnError = exitsOnError;
        copy.flow = flow;
        copy.last = last;
        return copy;
    }

    void print(String text) {
        output = output.endsWith(Texts.UNKNOWN) ? output : Texts.capped(output + text);
    }

    /** Keeps only what is the same on both ways. */
    void join(State other) {
        variables.join(other.variables);
        arguments = arguments.equals(other.arguments) ? arguments : Variables.common(arguments, other.arguments);
        directory = directory.equals(other.directory) ? directory : Texts.UNKNOWN;
        output = output.equals(other.output) ? output : Texts.UNKNOWN;
        exitsOnError &= other.exitsOnError;
        last = last.either(other.last);
    }

    boolean sameAs(State other) {
        return variables.sameAs(other.variables) && arguments.equals(other.arguments);
    }
}
