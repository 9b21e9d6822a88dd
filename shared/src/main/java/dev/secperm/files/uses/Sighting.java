package dev.secperm.files.uses;

import dev.secperm.evidence.Lists;
import dev.secperm.files.commands.Commands;
import dev.secperm.files.commands.Invocation;
import dev.secperm.knowledge.Program;
import dev.secperm.workload.Container;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A known program that a container runs.
 *
 * @param commands the command lines that are meant for it
 * @param doubts what must be true for it to run
 */
record Sighting(Program program, List<Invocation> commands, List<String> doubts) {
    private static final Set<String> KNOWN_COMMANDS = Program.ALL.stream()
            .flatMap(program -> program.commands().stream())
            .collect(Collectors.toUnmodifiableSet());

    private static final Set<String> KNOWN_IMAGES =
            Program.ALL.stream().flatMap(program -> program.images().stream()).collect(Collectors.toUnmodifiableSet());

    /** The programs of which there is a sign, in the table's order. */
    static List<Sighting> all(Scene scene) {
        String imageName = scene.image().lastSegment();
        boolean familiar = KNOWN_IMAGES.contains(imageName)
                || Lists.any(scene.commands(), command -> KNOWN_COMMANDS.contains(command.name()));
        List<Sighting> seen = new ArrayList<>();
        for (Program program : Program.ALL) {
            Sighting sighting = familiar || !program.marks().isEmpty() ? of(program, scene, imageName) : null;
            if (sighting != null) {
                seen.add(sighting);
            }
        }
        return seen;
    }

    private static @Nullable Sighting of(Program program, Scene scene, String imageName) {
        List<Invocation> named = new ArrayList<>();
        for (Invocation command : scene.commands()) {
            if (program.commands().contains(command.name())) {
                named.add(command);
            }
        }
        Invocation main = scene.commands().get(0);
        boolean itsImage = program.images().contains(imageName);
        if (itsImage
                && startsImagesProgram(main, scene)
                && (main.callsEntrypoint(scene.mounts()) || !scene.passesOn(main))
                && !named.contains(main)) {
            named.add(0, main);
        }
        if (!named.isEmpty()) {
            boolean sure = named.stream().anyMatch(command -> !command.conditional());
            return new Sighting(
                    program, named, sure ? List.of() : List.of("the script gets as far as running " + program.name()));
        }
        if (marked(program, scene)) {
            return new Sighting(program, scene.commands(), List.of());
        }
        if (itsImage && scene.container().role() != Container.Role.INIT) {
            return scene.commands().stream()
                    .filter(command ->
                            command.origin().main() && command.words().stream().anyMatch(word -> word.endsWith(".sh")))
                    .findFirst()
                    .map(script -> new Sighting(
                            program, List.of(), List.of("the container's script starts " + program.name())))
                    .orElse(null);
        }
        return null;
    }

    /** Entrypoints run their program when they are given nothing, options or a subcommand. */
    private static boolean startsImagesProgram(Invocation main, Scene scene) {
        if (main.callsEntrypoint(scene.mounts())) {
            return !Invocation.namesProgram(main.arguments());
        }
        boolean otherProgram = Commands.isShell(main)
                || KNOWN_COMMANDS.contains(main.name())
                || main.executable().contains("/")
                || List.of("sleep", "tail").contains(main.name());
        return main.origin().viaEntrypoint() && !otherProgram;
    }

    private static boolean marked(Program program, Scene scene) {
        for (String mark : program.marks()) {
            if (Lists.any(
                            scene.commands(),
                            command -> Lists.any(command.words(), word -> word.contains(mark))
                                    && !Commands.isShell(command))
                    || Lists.any(
                            scene.environment().all(),
                            variable -> variable.value().contains(mark))) {
                return true;
            }
        }
        return false;
    }
}
