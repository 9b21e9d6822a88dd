package dev.secperm.shell.syntax;

import dev.secperm.evidence.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a script into a tree. Like a shell, it keeps the commands that come before a syntax error. */
public final class Parser {
    private static final List<String> CLOSERS = List.of("then", "elif", "else", "fi", "do", "done", "esac", "}");
    private static final List<String> TEST_OPERATORS = List.of("&&", "||", "(", ")", "<", ">");
    private static final Pattern REDIRECT = Pattern.compile("&>>?|[0-9]?(?:<<<|<<-|<<|<>|<&|>>|>&|>\\||[<>](?!\\())");
    private static final Pattern DEFINITION = Pattern.compile(
            "function[ \\t]++([\\w:.-]++)[ \\t]*+(?:\\([ \\t]*+\\))?|([\\w:.-]++)[ \\t]*+\\([ \\t]*+\\)");

    private final Cursor in;

    private Parser(Cursor in) {
        this.in = in;
    }

    public static Command parse(String script) {
        Cursor in = new Cursor(script);
        List<Command> commands = new ArrayList<>();
        try {
            new Parser(in).readInto(commands);
            if (!in.ended()) {
                throw new Cursor.Malformed();
            }
        } catch (Cursor.Malformed e) {
            commands.add(new Command.Unparsed());
        }
        return new Command.Sequence(commands);
    }

    static Command closedBy(Cursor in, String closer) {
        Command body = new Parser(in).sequence();
        in.expect(closer);
        return body;
    }

    private Command sequence() {
        List<Command> commands = new ArrayList<>();
        in.nested(() -> readInto(commands));
        return commands.size() == 1 ? commands.get(0) : new Command.Sequence(commands);
    }

    private List<Command> readInto(List<Command> commands) {
        for (in.skipLines(); !atCloser(); in.skipLines()) {
            Command command = chain();
            commands.add(in.take("&") ? new Command.Subshell(command, true) : command);
            if (!atCloser()) {
                in.take(";");
            }
        }
        return commands;
    }

    private boolean atCloser() {
        return in.ended() || in.sees(")") || in.sees(";;") || in.sees(";&") || Lists.any(CLOSERS, in::seesWord);
    }

    private Command chain() {
        Command first = pipeline();
        List<Command.Link> links = new ArrayList<>();
        while (in.sees("&&") || in.sees("||")) {
            boolean and = in.take("&&") || !in.take("||");
            in.skipLines();
            links.add(new Command.Link(and, pipeline()));
        }
        return links.isEmpty() ? first : new Command.Chain(first, links);
    }

    private Command pipeline() {
        boolean negated = in.takeWord("!");
        List<Command> commands = new ArrayList<>(List.of(command()));
        while (!in.sees("||") && (in.take("|&") || in.take("|"))) {
            in.skipLines();
            commands.add(command());
        }
        Command whole = commands.size() == 1 ? commands.get(0) : new Command.Pipeline(commands);
        return negated ? new Command.Not(whole) : whole;
    }

    private Command command() {
        in.skipBlanks();
        int line = in.line();
        Command compound = compound();
        if (compound == null) {
            return simple();
        }
        List<Command.Redirect> redirects = new ArrayList<>();
        do {
            in.skipBlanks();
        } while (redirect(redirects));
        return redirects.isEmpty() ? compound : new Command.Redirected(compound, redirects, line);
    }

    private @Nullable Command compound() {
        if (in.takeWord("if")) {
            return conditional();
        } else if (in.takeWord("while")) {
            return new Command.While(sequence(), loopBody());
        } else if (in.takeWord("until")) {
            return new Command.While(new Command.Not(sequence()), loopBody());
        } else if (in.takeWord("for")) {
            return forLoop();
        } else if (in.takeWord("case")) {
            return choice();
        } else if (in.takeWord("{")) {
            return new Command.Sequence(List.of(closedBy(in, "}")));
        } else if (in.takeWord("[[")) {
            return test();
        } else if (in.take("((")) {
            return new Command.Arithmetic(WordParser.arithmetic(in));
        } else if (in.take("(")) {
            return new Command.Subshell(closedBy(in, ")"), false);
        }
        MatchResult definition = in.take(DEFINITION);
        if (definition == null) {
            return null;
        }
        in.skipLines();
        return new Command.Definition(
                Objects.requireNonNullElse(definition.group(1), definition.group(2)), in.nested(this::command));
    }

    private Command conditional() {
        Command condition = closedBy(in, "then");
        Command then = sequence();
        if (in.takeWord("elif")) {
            return new Command.If(condition, then, in.nested(this::conditional));
        }
        Command otherwise = in.takeWord("else") ? sequence() : new Command.Sequence(List.of());
        in.expect("fi");
        return new Command.If(condition, then, otherwise);
    }

    private Command loopBody() {
        in.skipBlanks();
        in.take(";");
        in.skipLines();
        in.expect("do");
        return closedBy(in, "done");
    }

    private Command forLoop() {
        in.skipBlanks();
        if (in.take("((")) {
            return new Command.While(new Command.Arithmetic(WordParser.arithmetic(in)), loopBody());
        }
        String name = WordParser.word(in).plain();
        in.skipLines();
        List<Word> words = new ArrayList<>();
        if (in.takeWord("in")) {
            for (in.skipBlanks(); !in.sees(";") && !in.sees("\n"); in.skipBlanks()) {
                words.add(WordParser.word(in));
            }
        } else {
            words.add(new Word(List.of(Word.Parameter.plain("@", true))));
        }
        return new Command.For(name, words, loopBody());
    }

    private Command choice() {
        in.skipBlanks();
        Word word = WordParser.word(in);
        in.skipLines();
        in.expect("in");
        List<Command.Arm> arms = new ArrayList<>();
        for (in.skipLines(); !in.takeWord("esac"); in.skipLines()) {
            List<Word> patterns = new ArrayList<>();
            in.take("(");
            do {
                in.skipBlanks();
                patterns.add(WordParser.word(in));
                in.skipBlanks();
            } while (in.take("|"));
            in.expect(")");
            Command body = sequence();
            Command.Next next = switch (in.takeAny(List.of(";;&", ";;", ";&"))) {
                case ";;&" -> Command.Next.PATTERNS;
                case ";&" -> Command.Next.BODY;
                default -> Command.Next.END;
            };
            arms.add(new Command.Arm(patterns, body, next));
        }
        return new Command.Case(word, arms);
    }

    private Command test() {
        int line = in.line();
        List<Word> words = new ArrayList<>();
        for (in.skipLines(); !in.takeWord("]]"); in.skipLines()) {
            if (!words.isEmpty() && words.get(words.size() - 1).plain().equals("=~")) {
                words.add(WordParser.until(in, " \t\n", false));
                continue;
            }
            String operator = in.takeAny(TEST_OPERATORS);
            words.add(operator.isEmpty() ? WordParser.word(in) : new Word(List.of(new Word.Literal(operator, false))));
        }
        return new Command.Test(words, line);
    }

    private Command simple() {
        int line = in.line();
        List<Word> words = new ArrayList<>();
        List<Command.Redirect> redirects = new ArrayList<>();
        for (; !in.ended() && (";&|)\n".indexOf(in.peek(0)) < 0 || in.sees("&>")); in.skipBlanks()) {
            if (!redirect(redirects)) {
                words.add(WordParser.word(in));
            }
        }
        if (words.isEmpty() && redirects.isEmpty()) {
            throw new Cursor.Malformed();
        }
        return new Command.Simple(words, redirects, line);
    }

    private boolean redirect(List<Command.Redirect> redirects) {
        MatchResult found =
                "&<>".indexOf(in.peek(Character.isDigit(in.peek(0)) ? 1 : 0)) < 0 ? null : in.take(REDIRECT);
        if (found == null) {
            return false;
        }
        in.skipBlanks();
        Word target = WordParser.word(in);
        if (found.group().matches("[0-9]?<<-?")) {
            in.awaitHereDocument(String.join(
                    "", Lists.map(target.parts(), part -> part instanceof Word.Literal literal ? literal.text() : "")));
        }
        redirects.add(new Command.Redirect(found.group(), target));
        return true;
    }
}
