package dev.secperm.files.commands;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.ImageTree;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.image.Accounts;
import dev.secperm.manifest.Provenance;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One command that a container runs, with wrappers such as {@code exec} and {@code tini} taken off. A word that holds a
 * {@code $} has a part that is not known.
 *
 * @param words the executable and its arguments; the executable is empty if it is the entrypoint of an image that was not read
 * @param outputs the files that its output is redirected to
 * @param directory the working directory, if known
 * @param mounts the files as it finds them
 * @param program the file that it runs; null if that is not known
 */
public record Invocation(
        List<String> words,
        List<String> outputs,
        Course course,
        @Nullable String directory,
        Origin origin,
        Identity by,
        MountTable mounts,
        @Nullable FileEntry program) {
    /** How a word shows a part that is not known. */
    static final String UNKNOWN = "$?";

    /**
     * How the script gets to a command, and what happens if the command fails.
     *
     * @param conditional whether it may be skipped, or its failure be caught
     * @param heeded whether its failure stops anything; without {@code -e} a shell goes on to the next line
     * @param doubts what must be true for it to run, where that can be said
     */
    public record Course(boolean conditional, boolean heeded, List<Condition> doubts) {}
    /**
     * Where a command line comes from.
     *
     * @param label its name in a sentence, such as "the liveness probe"
     * @param main whether it is the container's own process, not a probe or hook
     * @param viaEntrypoint whether the image's entrypoint is given these words, and decides what to do with them
     * @param inImage whether it stands in the image, where no fix can change it
     */
    public record Origin(String label, @Nullable Provenance at, boolean main, boolean viaEntrypoint, boolean inImage) {
        /** A cause that says what this command line does, as in "the postStart hook runs chown on /data". */
        public Cause does(String deed) {
            return Cause.written(label + " " + deed, at).graded(Evidence.DERIVED);
        }
    }

    private static final List<String> CONFIGURATION =
            List.of(".conf", ".cnf", ".cfg", ".ini", ".json", ".yaml", ".yml", ".toml", ".properties", ".xml");

    /** Whether an entrypoint would run the first of these words. An option or a configuration file is for its own program. */
    public static boolean namesProgram(List<String> words) {
        return !words.isEmpty() && !words.get(0).startsWith("-") && !Lists.any(CONFIGURATION, words.get(0)::endsWith);
    }

    public boolean conditional() {
        return course.conditional;
    }

    public boolean heeded() {
        return course.heeded;
    }

    /** Whether it is sure to run, and its failure stops its script. */
    public boolean mustSucceed() {
        return heeded() && !conditional();
    }

    /** The image's users and groups; null if the image was not read. */
    @Nullable
    Accounts accounts() {
        ImageTree tree = mounts.image().tree();
        return tree == null ? null : tree.image().accounts();
    }

    public String executable() {
        return words.isEmpty() ? "" : words.get(0);
    }

    public String name() {
        return UnixPaths.name(executable());
    }

    public List<String> arguments() {
        return words.isEmpty() ? words : words.subList(1, words.size());
    }

    public List<String> operands() {
        return Lists.filter(arguments(), word -> !word.startsWith("-"));
    }

    /**
     * Whether the command runs the image's own entrypoint, and not a mounted script of that name. A bare name is taken
     * for the image's, since it is found in PATH.
     */
    public boolean callsEntrypoint() {
        String path = namedEntrypoint() && executable().contains("/") ? path(executable()) : null;
        return namedEntrypoint() && (path == null || mounts.mountOf(path) == null);
    }

    boolean namedEntrypoint() {
        return mounts.image().tree() == null && executable().endsWith("entrypoint.sh");
    }

    /** Whether a short option is given, alone or in a cluster such as {@code -Rf}. */
    public boolean hasOption(String letters) {
        return arguments().stream()
                .filter(word -> word.startsWith("-") && !word.startsWith("--"))
                .anyMatch(word -> word.chars().anyMatch(letter -> letters.indexOf(letter) >= 0));
    }

    /** The clean absolute path that a word names; null if that is not known. */
    public @Nullable String path(String word) {
        if (word.isEmpty() || word.contains("$") || word.startsWith("~")) {
            return null;
        } else if (word.startsWith("/")) {
            return UnixPaths.absolute(word);
        }
        return directory == null ? null : UnixPaths.absolute(directory + "/" + word);
    }

    public Invocation withWords(List<String> other) {
        return new Invocation(other, outputs, course, directory, origin, by, mounts, program);
    }

    Invocation running(@Nullable FileEntry file) {
        return new Invocation(words, outputs, course, directory, origin, by, mounts, file);
    }

    Invocation with(Course other) {
        return new Invocation(words, outputs, other, directory, origin, by, mounts, program);
    }

    /** A probe or hook runs at no set time, so nothing can count on what it changes. */
    boolean mayNotRun() {
        return conditional() || !origin.main;
    }
}
