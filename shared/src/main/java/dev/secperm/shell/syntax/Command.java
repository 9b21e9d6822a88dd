package dev.secperm.shell.syntax;

import java.util.List;

/** A part of a script that has an exit status. */
public sealed interface Command {
    Command NOTHING = new Sequence(List.of());

    /** Its words start with any assignments. */
    record Simple(List<Word> words, List<Redirect> redirects, int line) implements Command {}

    record Sequence(List<Command> commands) implements Command {}

    /** Commands joined by {@code &&} and {@code ||}. */
    record Chain(Command first, List<Link> links) implements Command {}

    record Link(boolean and, Command command) {}

    record Pipeline(List<Command> commands) implements Command {}

    record Not(Command command) implements Command {}

    record If(Command condition, Command then, Command otherwise) implements Command {}

    record While(Command condition, Command body) implements Command {}

    record For(String name, List<Word> words, Command body) implements Command {}

    record Case(Word word, List<Arm> arms) implements Command {}

    record Arm(List<Word> patterns, Command body) {}

    record Definition(String name, Command body) implements Command {}

    record Subshell(Command body, boolean background) implements Command {}

    record Redirected(Command body, List<Redirect> redirects, int line) implements Command {}

    /** {@code [[ ... ]]}. */
    record Test(List<Word> words, int line) implements Command {}

    /** Arithmetic, of which only the variables that it may assign to are known. */
    record Arithmetic(List<String> assigned) implements Command {}

    /** The rest of a script that could not be parsed. */
    record Unparsed() implements Command {}

    /** The operator starts with the file descriptor, if one is written. */
    record Redirect(String operator, Word target) {
        public boolean writesFile() {
            return operator.contains(">") && !operator.endsWith("&");
        }

        public boolean takesOutput() {
            return operator.startsWith(">") || operator.startsWith("1>") || operator.startsWith("&>");
        }
    }
}
