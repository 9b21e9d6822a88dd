package dev.secperm.files.uses;

import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.commands.Commands;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.identity.Identity;
import dev.secperm.knowledge.Glob;
import dev.secperm.knowledge.Program;
import dev.secperm.workload.Container;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A known program that a container runs.
 *
 * @param commands the command lines that are meant for it
 * @param doubts what must be true for it to run
 */
record DetectedProgram(Program program, List<Invocation> commands, List<Condition> doubts) {

    private static final Set<String> KNOWN_IMAGES =
            Program.ALL.stream().flatMap(program -> program.images().stream()).collect(Collectors.toUnmodifiableSet());

    private static final List<String> IMAGE_PATTERNS =
            KNOWN_IMAGES.stream().filter(name -> name.contains("/")).toList();

    /** The programs that the image's name, the commands or the environment point to, in the table's order. */
    static List<DetectedProgram> all(ContainerContext context) {
        boolean familiar = KNOWN_IMAGES.contains(context.image().name().lastSegment())
                || Glob.any(IMAGE_PATTERNS, context.image().name().repository())
                || Lists.any(context.commands(), command -> Program.isCommand(command.name()));
        List<DetectedProgram> seen = new ArrayList<>();
        for (Program program : Program.ALL) {
            DetectedProgram detected = familiar || !program.marks().isEmpty() ? of(program, context) : null;
            if (detected != null) {
                seen.add(detected);
            }
        }
        return seen;
    }

    private static @Nullable DetectedProgram of(Program program, ContainerContext context) {
        List<Invocation> named = new ArrayList<>();
        for (Invocation command : context.commands()) {
            Pattern starter = program.habits().startedBy().get(command.name());
            if (program.commands().contains(command.name())) {
                named.add(command);
            } else if (starter != null && Lists.any(command.arguments(), starter.asMatchPredicate())) {
                named.add(command.withWords(List.of(program.commands().get(0))));
            }
        }
        Invocation main = context.commands().get(0);
        boolean itsImage = program.hasImage(context.image().name());
        if (itsImage
                && startsImagesProgram(main)
                && (main.callsEntrypoint() || !context.passesOn(main))
                && !named.contains(main)) {
            named.add(0, main);
        }
        if (!named.isEmpty()) {
            return new DetectedProgram(
                    program,
                    named,
                    named.stream()
                            .filter(command -> !command.conditional())
                            .map(command -> command.course().doubts())
                            .min(Comparator.comparingInt(List::size))
                            .orElse(List.of(Premise.SCRIPT_RUNS.of(program.name()))));
        }
        if (marked(program, context)) {
            return new DetectedProgram(program, context.commands(), List.of());
        }
        return itsImage && context.container().role() != Container.Role.INIT ? behindScript(program, context) : null;
    }

    /** A script that could not be followed may start the image's program. One that was followed to its end hides nothing. */
    private static @Nullable DetectedProgram behindScript(Program program, ContainerContext context) {
        if (!context.image().wasRead()
                || Lists.any(
                        context.commands(),
                        command -> command.origin().main()
                                && !Commands.isFollowed(command)
                                && !Program.isCommand(command.name())
                                && command.words().size() > 1)) {
            return context.commands().stream()
                    .filter(command ->
                            command.origin().main() && command.words().stream().anyMatch(word -> word.endsWith(".sh")))
                    .findFirst()
                    .map(script ->
                            new DetectedProgram(program, List.of(), List.of(Premise.SCRIPT_STARTS.of(program.name()))))
                    .orElse(null);
        }
        return null;
    }

    /** Entrypoints run their program when they are given nothing, options or a subcommand. */
    private static boolean startsImagesProgram(Invocation main) {
        if (main.callsEntrypoint()) {
            return !Invocation.namesProgram(main.arguments());
        }
        boolean otherProgram = Commands.isShell(main)
                || Program.isCommand(main.name())
                || main.executable().contains("/")
                || List.of("sleep", "tail").contains(main.name());
        return main.origin().viaEntrypoint() && !otherProgram;
    }

    private static boolean marked(Program program, ContainerContext context) {
        for (String mark : program.marks()) {
            if (Lists.any(
                            context.commands(),
                            command -> Lists.any(command.words(), word -> word.contains(mark))
                                    && !Commands.isShell(command))
                    || Lists.any(
                            context.environment().all(),
                            variable -> variable.value().contains(mark))) {
                return true;
            }
        }
        return false;
    }

    /** Who runs the program: the user of its last command in the main process. */
    Identity user(ContainerContext context) {
        return commands.stream()
                .filter(command -> command.origin().main())
                .map(Invocation::by)
                .reduce((earlier, later) -> later)
                .orElseGet(() -> context.image().wasRead() && commands.isEmpty()
                        ? Objects.requireNonNullElse(context.dropped(), context.identity())
                        : context.identity());
    }
}
