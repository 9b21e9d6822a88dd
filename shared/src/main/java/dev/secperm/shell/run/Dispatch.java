package dev.secperm.shell.run;

import dev.secperm.shell.syntax.Command;

/** Hands each kind of command to the code that follows it. */
record Dispatch(Interpreter shell) {
    /** Returns whether {@code set -e} applies to this kind of command. It does not to {@code if}, for example. */
    boolean run(Command command, boolean tested) {
        if (command instanceof Command.Simple simple) {
            new SimpleCommands(shell, tested).run(simple);
        } else if (command instanceof Command.Pipeline pipeline) {
            new Compounds(shell).pipe(pipeline.commands(), tested);
        } else if (command instanceof Command.Test test) {
            shell.at(test.line(), true);
            new Compounds(shell).test(test);
        } else if (command instanceof Command.Subshell subshell) {
            Outcome outcome = shell.apart(subshell.body(), tested);
            shell.take(subshell.background() ? new Outcome(Status.OK, "") : outcome);
        } else if (command instanceof Command.Redirected block) {
            SimpleCommands files = new SimpleCommands(shell, tested);
            shell.at(block.line(), tested);
            files.redirected(
                    block.redirects(), outputs -> files.writing(outputs, () -> shell.run(block.body(), tested)));
        } else {
            runCompound(command, tested);
            return false;
        }
        return true;
    }

    private void runCompound(Command command, boolean tested) {
        Compounds compounds = new Compounds(shell);
        if (command instanceof Command.Sequence sequence) {
            compounds.sequence(sequence.commands(), tested);
        } else if (command instanceof Command.Chain chain) {
            compounds.chain(chain, tested);
        } else if (command instanceof Command.If choice) {
            compounds.choose(choice, tested);
        } else if (command instanceof Command.Case choice) {
            compounds.match(choice, tested);
        } else if (command instanceof Command.While loop) {
            compounds.repeat(loop, tested);
        } else if (command instanceof Command.For loop) {
            compounds.repeat(loop, tested);
        } else if (command instanceof Command.Not not) {
            shell.run(not.command(), true);
            shell.state().last =
                    shell.state().flow == State.Flow.ON ? shell.state().last.not() : shell.state().last;
        } else if (command instanceof Command.Definition definition) {
            shell.define(definition);
            shell.state().last = Status.OK;
        } else if (command instanceof Command.Arithmetic arithmetic) {
            arithmetic.assigned().forEach(shell.state().variables::forget);
            shell.state().last = Status.UNKNOWN;
        } else {
            shell.runUnknown();
        }
    }
}
