package dev.secperm.crash;

import dev.secperm.files.uses.FileUse;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises the programs' own messages, and the kernel's refusals as the usual runtimes word them. */
public final class FileErrors {
    private static final int LONGEST_LINE = 4096;
    private static final int MOST_COMPLAINTS = 5;
    private static final Pattern DENIAL = Pattern.compile(
            "permission denied|operation not permitted|read-only file system|AccessDeniedException|\\bEACCES\\b(?!: p)",
            Pattern.CASE_INSENSITIVE);

    /** It starts a word, so that no part of a URL, with its password, passes for one. */
    private static final String PATH = "(?<![^\\s\"'`\u2018\u201c=(\\[])(/[\\p{L}\\p{N}_.][\\p{L}\\p{N}_.@+/-]{0,254})";

    private static final Pattern ANY_PATH = Pattern.compile(PATH);
    /** Only an error's usual words may stand between it and the refusal, or a request's path would pass for a file. */
    private static final Pattern PATH_BEFORE = Pattern.compile(
            "(?<!(?:GET|PUT|POST|HEAD|PATCH|DELETE) )(?:(?<=[\"'\u2018])(/[\\p{L}\\p{N}_.@+/ -]{1,254})(?=\\\\?[\"'\u2019])|"
                    + PATH + ")\\\\?[\"'`\u2019)]?(?:, [0-9]{1,10}\\)|\\))?[ :(\\[-]{1,4}"
                    + "(?:(?:failed|for (?:writ|read|append)\\w*|OS|(?i:err(?:no|code|or))|13|30|1)[ :(\\]-]{1,4}){0,3}$");

    private static final Pattern PATH_AFTER =
            Pattern.compile("(?:: |, \\w+ (?=['\"])|(?: @ \\w+)? - )\\\\?[\"'`\u2018]?" + PATH);
    private static final List<Map.Entry<Pattern, FileError.Type>> OPERATIONS = List.of(
            operation("read-only file system", FileError.Type.READ_ONLY),
            operation("\\bexec: ", FileError.Type.EXECUTE),
            operation("ch(own|mod|grp)|chang\\w+ (the )?(owner|permission)", FileError.Type.ALTER),
            operation("writ|creat|mkdir|touch|\\block|sav(e|ing)|renam|unlink|remov", FileError.Type.WRITE),
            operation("\\bexec", FileError.Type.EXECUTE),
            operation("\\bread|\\bload", FileError.Type.READ));

    private FileErrors() {}

    /** Whether the container has failed and is not well yet. An earlier failure of one that is ready says nothing of today. */
    public static boolean failing(Mapping status) {
        Mapping ended = status.mapping("state").mapping("terminated");
        boolean failed = ended.get("exitCode") instanceof Node.Int code
                ? code.value() != 0
                : status.mapping("lastState").has("terminated")
                        || status.mapping("state").mapping("waiting").has("message");
        return failed && !status.isTrue("ready");
    }

    /** What the pod's status and events say of a container. */
    public static List<FileError> reported(Workload pod, Container container, Snapshot snapshot) {
        Mapping status = pod.statusOf(container);
        if (!failing(status)) {
            return List.of();
        }
        Stream<FileError> messages = Stream.of("state", "lastState")
                .flatMap(state -> Stream.of("terminated", "waiting").map(status.mapping(state)::mapping))
                .flatMap(state -> in(state.text("message", ""), "its termination message").stream());
        Stream<FileError> events = snapshot.list(Kind.EVENT, pod.namespace()).stream()
                .map(Resource::body)
                .filter(event -> {
                    Mapping involved = event.mapping("involvedObject");
                    return involved.text("uid", "")
                                    .equals(pod.resource().metadata().text("uid"))
                            && involved.text("fieldPath", "").endsWith("{" + container.name() + "}");
                })
                .flatMap(event -> in(event.text("message", ""), "an event").stream());
        return distinct(Stream.concat(messages, events));
    }

    /** The last ones come first, since they are nearest to the crash. */
    public static List<FileError> in(String text, String where) {
        List<String> lines = new ArrayList<>(text.lines().toList());
        Collections.reverse(lines);
        return distinct(lines.stream()
                .map(line ->
                        line.substring(0, Math.min(line.length(), LONGEST_LINE)).replaceAll("\u001b\\[[0-9;]*m", ""))
                .flatMap(line -> ofProgram(line, where).or(() -> ofKernel(line, where)).stream()));
    }

    public static List<FileError> distinct(Stream<FileError> fileErrors) {
        Set<String> seen = new HashSet<>();
        return fileErrors
                .filter(fileError -> seen.add(fileError.path() + (fileError.type() == FileError.Type.REFUSED)))
                .limit(MOST_COMPLAINTS)
                .toList();
    }

    private static Optional<FileError> ofProgram(String line, String where) {
        for (Program program : Program.ALL) {
            for (FileRule rule : program.files()) {
                Matcher message =
                        rule.complaint() == null ? null : rule.complaint().matcher(line);
                if (message != null && message.find()) {
                    Matcher path = ANY_PATH.matcher(message.groupCount() == 0 ? "" : message.group(1));
                    return Optional.of(new FileError(
                            path.matches() ? UnixPaths.absolute(path.group()) : "",
                            FileError.Type.REFUSED,
                            new FileUse.Check(program, rule, false, false),
                            where));
                }
            }
        }
        return Optional.empty();
    }

    /** The path follows the refusal directly, as in Python, Node and Java, or else comes just before it. */
    private static Optional<FileError> ofKernel(String line, String where) {
        Matcher denial = DENIAL.matcher(line);
        if (!denial.find()) {
            return Optional.empty();
        }
        Matcher after =
                PATH_AFTER.matcher(line).region(denial.end(), line.length()).useTransparentBounds(true);
        Optional<String> path = after.lookingAt()
                ? Optional.of(after.group(1))
                : PATH_BEFORE
                        .matcher(line.substring(0, denial.start()))
                        .results()
                        .findFirst()
                        .map(found -> Objects.requireNonNullElse(found.group(1), found.group(2)));
        String words = ANY_PATH.matcher(line).replaceAll("");
        FileError.Type type = OPERATIONS.stream()
                .filter(operation -> operation.getKey().matcher(words).find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(FileError.Type.DENIED);
        return path.map(
                found -> new FileError(UnixPaths.absolute(found.replaceFirst("(?<=\\w)\\.$", "")), type, null, where));
    }

    private static Map.Entry<Pattern, FileError.Type> operation(String words, FileError.Type type) {
        return Map.entry(Pattern.compile(words, Pattern.CASE_INSENSITIVE), type);
    }
}
