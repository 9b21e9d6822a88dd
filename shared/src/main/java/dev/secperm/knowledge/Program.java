package dev.secperm.knowledge;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A row of {@code programs.yaml}: how to recognise a program, and the files that it is particular about. */
public record Program(
        String name,
        List<String> commands,
        List<String> images,
        List<String> commandEnv,
        List<String> marks,
        Locator config,
        List<FileRule> files,
        List<String> asRoot,
        List<String> clients,
        boolean leavesRoot,
        boolean homeFromPasswd,
        Habits habits,
        String source) {
    /** Texts that hold every word which is looked for in its command lines, variables and settings. */
    public Stream<String> words() {
        return Stream.of(
                        Stream.of(commands, commandEnv, marks, clients),
                        Stream.concat(
                                        Stream.of(config, habits.included(), habits.worker()),
                                        files.stream().map(FileRule::locator))
                                .flatMap(locator -> Stream.of(
                                        locator.flags(),
                                        locator.settings(),
                                        locator.env(),
                                        locator.worksIn(),
                                        locator.builtIn(),
                                        Lists.map(
                                                locator.patterns(),
                                                pattern -> pattern.pattern().replaceAll("\\\\.", " ")))),
                        files.stream()
                                .map(FileRule::scope)
                                .flatMap(scope -> Stream.of(scope.when(), scope.unless(), scope.doubtUnless())))
                .flatMap(lists -> lists)
                .flatMap(List::stream);
    }

    /**
     * What it does beside opening its files.
     *
     * @param included further configuration files, which are read where they are known
     * @param startedBy by another command, a regular expression for the argument that makes it start this program
     * @param needsAccount the commands that exit if their uid has no line in /etc/passwd
     * @param setsMode the commands that give its directory the mode that it wants
     * @param worker where the user of its workers is named
     */
    public record Habits(
            Locator included,
            Map<String, Pattern> startedBy,
            List<String> needsAccount,
            boolean needsHome,
            List<String> setsMode,
            Locator worker) {
        static Habits of(Mapping row) {
            Mapping starters = row.mapping("startedBy");
            return new Habits(
                    Locator.of(row.mapping("included")),
                    starters.fields().keySet().stream()
                            .collect(Collectors.toUnmodifiableMap(
                                    name -> name, name -> Pattern.compile(starters.text(name, "")))),
                    row.texts("needsAccount"),
                    row.isTrue("needsHome"),
                    row.texts("setsMode"),
                    Locator.of(row.mapping("worker")));
        }
    }

    public static final List<Program> ALL = Table.load("programs.yaml", Program::of);

    /** The file names, as patterns, that a program looks for in a place that is not fixed, such as its home. */
    private static final List<String> FREE_NAMES = ALL.stream()
            .flatMap(program -> Stream.concat(
                    Stream.of(program.config), program.files.stream().map(FileRule::locator)))
            .flatMap(locator -> Stream.concat(
                    locator.names().stream(),
                    locator.paths().stream()
                            .filter(path -> path.startsWith("~") || path.startsWith("*"))
                            .map(path -> path.substring(path.lastIndexOf('/') + 1))))
            .distinct()
            .toList();

    private static final Set<String> COMMANDS = ALL.stream()
            .flatMap(program -> Stream.concat(program.commands.stream(), program.habits.startedBy.keySet().stream()))
            .collect(Collectors.toUnmodifiableSet());

    public static boolean isCommand(String name) {
        return COMMANDS.contains(name);
    }

    /** Whether its executable holds the options that it was built with. */
    public boolean hasBuiltInPaths() {
        return Lists.any(files, rule -> !rule.locator().builtIn().isEmpty());
    }

    public static boolean looksFor(String fileName) {
        return Glob.any(FREE_NAMES, fileName);
    }

    private static Program of(Mapping row) {
        return new Program(
                row.requiredText("name", "a program").value(),
                row.texts("commands"),
                row.texts("images"),
                row.texts("commandEnv"),
                row.texts("marks"),
                Locator.of(row.mapping("config")),
                row.mappings("files").stream().map(FileRule::of).toList(),
                row.texts("asRoot"),
                row.texts("clients"),
                row.isTrue("leavesRoot"),
                row.isTrue("homeFromPasswd"),
                Habits.of(row),
                row.requiredText("source", "a program").value());
    }

    /** A row names an image by its last segment or, with a slash, by a pattern of its repository. */
    public boolean hasImage(ImageName image) {
        return Lists.any(
                images, name -> name.indexOf('/') < 0 ? image.endsIn(name) : Glob.matches(name, image.repository()));
    }

    /** Whether this command of it starts the server, which alone writes the program's own files. */
    public boolean serves(String command) {
        return !clients.contains(command);
    }
}
