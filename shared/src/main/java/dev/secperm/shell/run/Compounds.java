package dev.secperm.shell.run;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.shell.syntax.Command;
import dev.secperm.shell.syntax.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Follows the commands that hold other commands. {@code tested} says that a failure is looked at, so that {@code set -e} is off. */
record Compounds(Interpreter shell) {
    private static final int MOST_ROUNDS = 100;
    private static final Set<String> LEAVERS = Set.of("exit", "return", "break", "continue");

    void sequence(List<Command> commands, boolean tested) {
        shell.state().last = commands.isEmpty() ? Status.OK : shell.state().last;
        for (int i = 0; i < commands.size() && shell.state().flow == State.Flow.ON; i++) {
            shell.run(commands.get(i), tested);
        }
    }

    void choose(Command.If choice, boolean tested) {
        int first = shell.calls();
        shell.run(choice.condition(), true);
        if (shell.state().flow == State.Flow.ON) {
            shell.decide(first, () -> shell.run(choice.then(), tested), () -> shell.run(choice.otherwise(), tested));
        }
    }

    /**
     * In {@code mkdir /a && chmod 700 /a}, the first command is taken to succeed, so the second does not count as
     * conditional.
     */
    void chain(Command.Chain chain, boolean tested) {
        int first = shell.calls();
        boolean onlyWork = !tested && !Lists.any(chain.links(), link -> !link.and() || leavesOrAssigns(link.command()));
        shell.run(chain.first(), true);
        for (int i = 0; i < chain.links().size() && shell.state().flow == State.Flow.ON; i++) {
            Command.Link link = chain.links().get(i);
            boolean inner = tested || i + 1 < chain.links().size();
            Status left = shell.state().last;
            Runnable right = () -> follow(link, inner);
            Runnable skip = () -> shell.state().last =
                    new Status(Truth.of(!link.and()), List.of(), link.and() ? List.of() : left.against(), left.hoped());
            if (onlyWork && left.hoped()) {
                right.run();
                shell.state().last = left.and(shell.state().last);
            } else {
                shell.decide(first, link.and() ? right : skip, link.and() ? skip : right);
            }
        }
    }

    /** {@code test || exit "$code"} reports a failure, though the code is not known. */
    private void follow(Command.Link link, boolean tested) {
        shell.run(link.command(), tested);
        if (!link.and()
                && link.command() instanceof Command.Simple simple
                && simple.words().size() == 2
                && simple.words().get(0).plain().equals("exit")
                && shell.state().last.success() == Truth.UNKNOWN) {
            shell.state().last = Status.of(Truth.NO);
        }
    }

    private static boolean leavesOrAssigns(Command command) {
        return command instanceof Command.Simple simple
                && !simple.words().isEmpty()
                && (LEAVERS.contains(simple.words().get(0).plain())
                        || Assignment.of(simple.words().get(simple.words().size() - 1)) != null);
    }

    void match(Command.Case choice, boolean tested) {
        int first = shell.calls();
        match(Expander.text(shell, choice.word()), choice.arms(), first, tested, Status.OK);
    }

    private void match(String text, List<Command.Arm> arms, int firstCall, boolean tested, Status unmatched) {
        for (int i = 0; i < arms.size(); i++) {
            Command.Arm arm = arms.get(i);
            List<Command.Arm> fromHere = arms.subList(i, arms.size());
            Truth matches = arm.patterns().stream()
                    .map(pattern -> Texts.matches(Expander.pattern(shell, pattern), text))
                    .reduce(Truth.NO, Truth::or);
            if (matches != Truth.NO) {
                shell.state().last = Status.of(matches);
                shell.decide(
                        firstCall,
                        () -> enter(text, fromHere, firstCall, tested),
                        () -> matchAfter(0, text, fromHere, firstCall, tested, unmatched));
                return;
            }
        }
        shell.state().last = unmatched;
    }

    /** Runs the first of these arms, and those that it falls through to. */
    private void enter(String text, List<Command.Arm> arms, int firstCall, boolean tested) {
        Command.Next next = Command.Next.BODY;
        for (int i = 0; i < arms.size() && next == Command.Next.BODY; i++) {
            shell.run(arms.get(i).body(), tested);
            next = shell.state().flow == State.Flow.ON ? arms.get(i).next() : Command.Next.END;
            if (next == Command.Next.PATTERNS) {
                matchAfter(i, text, arms, firstCall, tested, shell.state().last);
            }
        }
    }

    private void matchAfter(
            int index, String text, List<Command.Arm> arms, int firstCall, boolean tested, Status unmatched) {
        shell.steps().nested(() -> {
            match(text, arms.subList(index + 1, arms.size()), firstCall, tested, unmatched);
            return arms;
        });
    }

    /**
     * Follows a loop until a round changes no variable. A variable that changes in a round which may not run becomes
     * unknown.
     */
    void repeat(Command.While loop, boolean tested) {
        shell.ways().gather(Set.of(State.Flow.BREAK), () -> {
            for (int round = 0; round < MOST_ROUNDS && shell.state().flow == State.Flow.ON; round++) {
                State before = shell.ways().copy();
                shell.run(loop.condition(), true);
                Status test = shell.state().last;
                shell.ways()
                        .branch(
                                Status.of(test.success()),
                                () -> round(loop.body(), tested),
                                () -> shell.state().last = Status.OK);
                if (test.success() != Truth.YES || before.sameAs(shell.state())) {
                    return;
                }
            }
        });
    }

    void repeat(Command.For loop, boolean tested) {
        List<String> items = Expander.list(shell, loop.words());
        shell.state().last = Status.OK;
        shell.ways().gather(Set.of(State.Flow.BREAK), () -> {
            for (int i = 0; i < items.size() && shell.state().flow == State.Flow.ON; i++) {
                String item = items.get(i);
                shell.state().variables.set(loop.name(), List.of(item));
                shell.ways()
                        .branch(
                                item.equals(Texts.UNKNOWN) ? Status.UNKNOWN : Status.OK,
                                () -> round(loop.body(), tested),
                                () -> {});
            }
        });
    }

    private void round(Command body, boolean tested) {
        shell.ways().gather(Set.of(State.Flow.CONTINUE), () -> shell.run(body, tested));
    }

    void pipe(List<Command> commands, boolean tested) {
        commands.subList(0, commands.size() - 1).forEach(command -> shell.apart(command, true));
        shell.take(shell.apart(commands.get(commands.size() - 1), tested));
    }

    void test(Command.Test test) {
        List<String> words = new ArrayList<>();
        for (Word word : test.words()) {
            boolean pattern = !words.isEmpty() && words.get(words.size() - 1).matches("==?|!=");
            words.add(pattern ? Expander.pattern(shell, word) : Expander.text(shell, word));
        }
        shell.state().last = TestExpression.of(words, true, shell::test);
    }
}
