package dev.secperm.files.commands;

import dev.secperm.evidence.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists the simple commands of a shell script, and marks those that a branch, loop or function may skip. */
final class ShellScript {

    private static final Pattern STRICT_SHEBANG = Pattern.compile("#!.{1,80} -[a-z]{0,9}e");
    private static final Pattern CLEARS_EXIT_ON_ERROR = Pattern.compile(" \\+([a-z]{0,9}e|[a-z]{0,9}o errexit)");
    /** Bounds the work for each {@code ||}, so that a script of nothing else still costs linear time. */
    private static final int LONGEST_LIST = 200;

    private static final Set<String> JOINERS = Set.of("&&", "||", "|");
    private static final Set<String> OPENERS = Set.of("if", "while", "until", "for", "case");
    private static final Set<String> CLOSERS = Set.of("fi", "done", "esac", "}");
    private static final Set<String> FILLERS = Set.of("then", "do", "else", "elif", "!", "time");
    private static final Set<String> DECLARERS = Set.of("export", "local", "readonly", "declare");
    private static final Set<String> TESTS = Set.of("[", "[[", "test", "grep", "command", "which");
    private static final Set<String> OUTPUTS = Set.of(">", ">>", "&>", "&>>", ">|");

    /** An open block: whether it or one around it may be skipped, and where the list that it is a part of starts. */
    private record Block(boolean skippable, int listStart) {}

    /** What a subshell's commands cannot change for those after it. */
    private record Outside(
            int listStart, boolean exitsOnError, @Nullable String directory) {}

    private final Environment environment;
    private final Invocation shell;
    private final Map<String, String> assigned = new HashMap<>();
    private final List<Invocation> found = new ArrayList<>();
    private final Deque<Block> blocks = new ArrayDeque<>();
    private final Deque<Outside> subshells = new ArrayDeque<>();
    /** The commands before an {@code &&} in the last list so far. */
    private final List<Integer> chained = new ArrayList<>();

    private List<String> words = new ArrayList<>();
    private List<String> outputs = new ArrayList<>();
    private @Nullable String directory;
    private boolean guarded;
    private boolean functionFollows;
    private boolean exitsOnError;
    private boolean mayHaveEnded;
    /** The first of the commands that {@code &&}, {@code ||} and {@code |} join to the next. */
    private int listStart;

    private boolean listOpen;

    private ShellScript(Environment environment, Invocation shell) {
        this.environment = environment;
        this.shell = shell;
        this.directory = shell.directory();
    }

    static List<Invocation> parse(String script, Environment environment, Invocation shell) {
        ShellScript parser = new ShellScript(environment, shell);
        parser.exitsOnError = (Commands.isShell(shell) && setsExitOnError(shell))
                || STRICT_SHEBANG.matcher(script).lookingAt();
        parser.read(new ShellLexer(script, parser::variable));
        // The last list gives the script its exit code.
        for (int i :
                parser.found.isEmpty() ? List.<Integer>of() : Lists.plus(parser.chained, parser.found.size() - 1)) {
            parser.found.set(i, parser.found.get(i).heededIf(shell.heeded()));
        }
        return parser.found;
    }

    private @Nullable String variable(String name) {
        return assigned.containsKey(name) ? assigned.get(name) : environment.value(name);
    }

    private void read(ShellLexer lexer) {
        for (ShellLexer.Token token = lexer.next(); token != null; token = lexer.next()) {
            String text = token.text();
            if (!token.operator()) {
                word(text);
            } else if (text.contains("<") || text.contains(">")) {
                ShellLexer.Token target = lexer.next();
                if (target != null && !target.operator() && OUTPUTS.contains(text)) {
                    outputs.add(target.text());
                }
            } else if (text.equals("(")
                    && !words.isEmpty()
                    && words.get(words.size() - 1).endsWith("=")) {
                skipArray(lexer);
            } else if (text.equals("()")) {
                words = new ArrayList<>();
                functionFollows = true;
            } else {
                separator(text);
            }
        }
        endCommand(";");
    }

    private void skipArray(ShellLexer lexer) {
        words.set(words.size() - 1, words.get(words.size() - 1) + ShellLexer.UNKNOWN);
        ShellLexer.Token item;
        do {
            item = lexer.next();
        } while (item != null && !(item.operator() && item.text().equals(")")));
    }

    private void word(String text) {
        if (text.equals("{") && (words.isEmpty() || words.get(0).equals("function"))) {
            blocks.push(new Block(functionFollows || !words.isEmpty() || conditional(), listStart));
            words = new ArrayList<>();
            functionFollows = false;
        } else if (!words.isEmpty()) {
            words.add(text);
        } else if (OPENERS.contains(text)) {
            blocks.push(new Block(true, listStart));
        } else if (CLOSERS.contains(text)) {
            listStart = blocks.isEmpty() ? listStart : blocks.pop().listStart;
        } else if (!FILLERS.contains(text)) {
            words.add(text);
        }
    }

    private boolean conditional() {
        return shell.conditional() || guarded || (!blocks.isEmpty() && blocks.element().skippable);
    }

    private void separator(String text) {
        boolean continues = words.isEmpty() && outputs.isEmpty() && text.equals("\n") && listOpen;
        endCommand(text);
        switch (text) {
            case "(" -> subshells.push(new Outside(listStart, exitsOnError, directory));
            case ")" -> leaveSubshell();
            case "||", "&" -> disregardFailures(text.equals("||"));
            default -> {}
        }
        listOpen = continues || JOINERS.contains(text);
        if (!listOpen && !text.equals(")")) {
            listStart = found.size();
        }
    }

    private void leaveSubshell() {
        Outside outside = subshells.poll();
        // A pattern of a case ends in one that nothing opened.
        if (outside != null) {
            listStart = outside.listStart;
            exitsOnError = outside.exitsOnError;
            directory = outside.directory;
        }
    }

    /** Nothing in a list stops the script if an {@code ||} follows, or if it runs in the background. */
    private void disregardFailures(boolean caught) {
        for (int i = Math.max(listStart, found.size() - LONGEST_LIST); i < found.size(); i++) {
            Invocation command = found.get(i).heededIf(false);
            found.set(i, caught ? command.uncertain() : command);
        }
        chained.clear();
    }

    private void endCommand(String separator) {
        // The head of a for loop runs nothing.
        if (words.size() > 1 && words.get(1).equals("in") && outputs.isEmpty()) {
            words = new ArrayList<>();
        }
        if (words.isEmpty() && outputs.isEmpty()) {
            guarded |= separator.equals("||");
            return;
        }
        boolean heeded = shell.heeded() && exitsOnError && !JOINERS.contains(separator);
        Invocation command =
                new Invocation(words, outputs, conditional() || mayHaveEnded, heeded, directory, shell.origin());
        if (listStart == found.size()) {
            chained.clear();
        }
        if (separator.equals("&&")) {
            chained.add(found.size());
        }
        words = new ArrayList<>();
        outputs = new ArrayList<>();
        changeState(command);
        found.add(command);
        guarded = switch (separator) {
            case "||" -> true;
            case "&&", "|" -> guarded || TESTS.contains(command.executable());
            default -> false;
        };
    }

    private void changeState(Invocation command) {
        String name = command.executable();
        if (DECLARERS.contains(name)
                || command.words().stream()
                        .allMatch(word -> Assignments.FORM.matcher(word).matches())) {
            command.words().forEach(this::assign);
        } else if (name.equals("cd")) {
            directory = conditional() || command.operands().isEmpty()
                    ? null
                    : command.path(command.operands().get(0));
        } else if (name.equals("set")) {
            exitsOnError = (exitsOnError || setsExitOnError(command))
                    && !CLEARS_EXIT_ON_ERROR
                            .matcher(String.join(" ", command.words()))
                            .find();
        }
        boolean endsWell = name.equals("exec")
                ? !command.operands().isEmpty()
                : name.equals("exit") && List.of("0").containsAll(command.operands());
        mayHaveEnded |= endsWell && conditional();
    }

    private static boolean setsExitOnError(Invocation command) {
        return command.hasOption("e") || command.words().contains("errexit");
    }

    private void assign(String word) {
        Matcher assignment = Assignments.FORM.matcher(word);
        if (assignment.matches()) {
            boolean mayKeepOldValue = conditional() && !shell.conditional();
            assigned.put(assignment.group(1), mayKeepOldValue ? ShellLexer.UNKNOWN : assignment.group(2));
        }
    }
}
