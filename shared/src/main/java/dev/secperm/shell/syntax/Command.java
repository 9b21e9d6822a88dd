package dev.secperm.shell.syntax;

import dev.secperm.evidence.Lists;
import java.util.List;

/** A part of a script that has an exit status. */
public sealed interface Command {

    /** The commands directly within it, apart from those in its words. */
    default List<Command> parts() {
        if (this instanceof Sequence sequence) {
            return sequence.commands();
        } else if (this instanceof Chain chain) {
            return Lists.join(List.of(chain.first()), Lists.map(chain.links(), Link::command));
        } else if (this instanceof Pipeline pipeline) {
            return pipeline.commands();
        } else if (this instanceof Not not) {
            return List.of(not.command());
        } else if (this instanceof If choice) {
            return List.of(choice.condition(), choice.then(), choice.otherwise());
        } else if (this instanceof While loop) {
            return List.of(loop.condition(), loop.body());
        } else if (this instanceof Case choice) {
            return Lists.map(choice.arms(), Arm::body);
        }
        return this instanceof Enclosing enclosing ? List.of(enclosing.body()) : List.of();
    }

    /** A command around one other. */
    sealed interface Enclosing extends Command {
        Command body();
    }

    /** A plain command such as {@code A=1 chmod 600 key}. Any assignments are its first words. */
    record Simple(List<Word> words, List<Redirect> redirects, int line) implements Command {}

    record Sequence(List<Command> commands) implements Command {}

    /** Commands joined by {@code &&} and {@code ||}. */
    record Chain(Command first, List<Link> links) implements Command {}

    record Link(boolean and, Command command) {}

    record Pipeline(List<Command> commands) implements Command {}

    record Not(Command command) implements Command {}

    record If(Command condition, Command then, Command otherwise) implements Command {}

    record While(Command condition, Command body) implements Command {}

    record For(String name, List<Word> words, Command body) implements Enclosing {}

    record Case(Word word, List<Arm> arms) implements Command {}

    record Arm(List<Word> patterns, Command body, Next next) {}

    /** Where a {@code case} goes on after an arm. */
    enum Next {
        /** {@code ;;} */
        END,
        /** {@code ;&} runs the next arm untested. */
        BODY,
        /** {@code ;;&} tests the remaining arms. */
        PATTERNS
    }

    record Definition(String name, Command body) implements Enclosing {}

    record Subshell(Command body, boolean background) implements Enclosing {}

    record Redirected(Command body, List<Redirect> redirects, int line) implements Enclosing {}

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
