package dev.secperm.files.commands;

import dev.secperm.image.ImageFacts;
import dev.secperm.manifest.Field;
import dev.secperm.shell.run.Steps;
import dev.secperm.shell.run.Texts;
import dev.secperm.shell.run.Variables;
import dev.secperm.workload.Container;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The record of one pass over a container's commands: what was run, in order, and what that did. */
final class Run {

    final Container container;
    final ImageFacts image;
    final Environment environment;
    final EditedFiles files;
    final FileTools tools;
    final Steps steps;
    /** Whether lasting storage is taken to be empty. */
    final boolean firstRun;

    private final List<Invocation> commands = new ArrayList<>();
    private final BitSet tested = new BitSet();
    private final BitSet heeded = new BitSet();
    private final Map<Integer, List<Function<Invocation, FailedCommand>>> failures = new TreeMap<>();

    /** Whether a script has looked at what lasting storage holds. */
    boolean askedOfStorage;
    /** Whether a script looked at lasting storage after an unknown program, which could have written there, had run. */
    boolean askedAfterStranger;

    /** Whether a program has run of which nothing is known. */
    boolean strangerRan;
    /** The first unknown program that ran as root, and so may have changed any owner. */
    @Nullable
    String rootStranger;

    /** By the number of each program that the main process has started. */
    private final NavigableMap<Integer, Variables> variables = new TreeMap<>();

    Run(Container container, ImageFacts image, Environment environment, EditedFiles files, boolean firstRun) {
        this.container = container;
        this.image = image;
        this.environment = environment;
        this.files = files;
        this.steps = new Steps(files.mounts().budget());
        this.tools = new FileTools(files);
        this.firstRun = firstRun;
    }

    /** Records a command, and returns its number. */
    int add(Invocation command, boolean statusTested) {
        tested.set(commands.size(), statusTested);
        commands.add(command);
        return commands.size() - 1;
    }

    void fail(int number, Function<Invocation, FailedCommand> failure) {
        failures.computeIfAbsent(number, key -> new ArrayList<>()).add(failure);
    }

    void heed(List<Integer> numbers) {
        numbers.forEach(heeded::set);
    }

    List<Invocation> soFar() {
        return commands;
    }

    void started(int number, Variables exported) {
        variables.put(number, exported);
    }

    /**
     * The finished commands. One whose failure does not stop the script counts as conditional if the script tests its
     * status, or if it stands in the image, whose makers chose to ignore the failure.
     */
    List<Invocation> commands() {
        return IntStream.range(0, commands.size())
                .mapToObj(i -> {
                    Invocation command = commands.get(i);
                    return command.with(new Invocation.Course(
                            command.conditional()
                                    || (!heeded.get(i)
                                            && (tested.get(i)
                                                    || command.origin().inImage())),
                            heeded.get(i),
                            command.course().doubts()));
                })
                .toList();
    }

    List<FailedCommand> failures(List<Invocation> finished) {
        return failures.entrySet().stream()
                .flatMap(entry -> entry.getValue().stream().map(failure -> failure.apply(finished.get(entry.getKey()))))
                .toList();
    }

    /** What the command with this number was started with. Any other number gives what the last program was started with. */
    Environment environmentOf(int number) {
        Map.Entry<Integer, Variables> started =
                variables.containsKey(number) ? variables.floorEntry(number) : variables.lastEntry();
        if (started == null) {
            return environment;
        }
        Invocation.Origin origin = commands.get(started.getKey()).origin();
        Map<String, @Nullable Field<String>> values = new LinkedHashMap<>();
        for (String name : started.getValue().changed()) {
            String value = started.getValue().value(name);
            if (value == null || !value.equals(environment.value(name))) {
                values.put(
                        name,
                        value == null || !Texts.known(value)
                                ? null
                                : new Field<>(name, value, value, origin.inImage() ? null : origin.at()));
            }
        }
        return environment.changed(values, started.getValue()::removed);
    }
}
