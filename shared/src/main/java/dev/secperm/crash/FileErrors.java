package dev.secperm.crash;

import dev.secperm.evidence.Lists;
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
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the refusals of files in a text, be they a program's own or the kernel's. */
public final class FileErrors {
    private static final int LONGEST_LINE = 4096;
    /** Every message has one of these, and most lines of a log have none. */
    private static final List<String> HINTS = List.of(
            "denied",
            "permi",
            "read-only",
            "readonly",
            "acces",
            "writ",
            "temporary",
            "test file",
            "number 13",
            "rootfs",
            "owne",
            "belongs",
            "not empty",
            "has files",
            "mode");

    private static final int NARROWEST_TERMINAL = 40;
    private static final int MOST_COMPLAINTS = 5;

    private static final Pattern ANY_PATH = Pattern.compile(KernelErrors.PATH);
    private static final Pattern CUT_PATH = Pattern.compile("(?<![^\\s\"'`=(\\[])/[\\w./-]{0,254}+$");
    private static final Pattern REST_OF_PATH = Pattern.compile("[\\w./-]{1,254}+[\"'`:)]");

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
                .flatMap(
                        state -> Messages.inLog(state.text("message", ""), "its termination message").files().stream());
        Stream<FileError> events = snapshot.list(Kind.EVENT, pod.namespace()).stream()
                .map(Resource::body)
                .filter(event -> {
                    Mapping involved = event.mapping("involvedObject");
                    return involved.text("uid", "")
                                    .equals(pod.resource().metadata().text("uid"))
                            && involved.text("fieldPath", "").endsWith("{" + container.name() + "}");
                })
                .flatMap(event -> Messages.inLog(event.text("message", ""), "an event").files().stream());
        return distinct(Stream.concat(messages, events));
    }

    /**
     * The errors in these lines, the latest first, since those are nearest to the crash. Errors without a path count
     * only if no line names one.
     */
    static List<FileError> in(List<String> lines, String where) {
        List<String> latest =
                new ArrayList<>(Lists.map(Lists.filter(lines, FileErrors::mayComplain), FileErrors::shortened));
        Collections.reverse(latest);
        List<FileError> named = distinct(latest.stream().flatMap(line -> inLine(line, where).stream()));
        return named.isEmpty()
                ? distinct(latest.stream().flatMap(line -> KernelErrors.withoutPath(line, where).stream()))
                : named;
    }

    /**
     * Reads a text that a terminal may have wrapped. A line that holds no error is tried again, joined to up to two
     * before it.
     */
    static List<FileError> inWrapped(List<String> lines, String where) {
        List<String> joined = new ArrayList<>();
        String pending = "";
        String last = "";
        for (String whole : Lists.filter(lines, line -> !line.isBlank())) {
            String line = shortened(whole);
            boolean midPath = last.length() >= NARROWEST_TERMINAL
                    && REST_OF_PATH.matcher(line).lookingAt()
                    && CUT_PATH.matcher(last).find();
            String start = pending;
            String message = Stream.of(midPath ? start + line : line, start + " " + line.strip(), start + line)
                    .filter(text -> inLine(text, where).isPresent())
                    .findFirst()
                    .orElse(null);
            joined.add(message == null ? line : message);
            pending = message != null
                    ? ""
                    : last.length() >= NARROWEST_TERMINAL && !pending.isEmpty() ? last + " " + line.strip() : line;
            last = message != null ? "" : line;
        }
        return in(joined, where);
    }

    private static Optional<FileError> inLine(String line, String where) {
        return mayComplain(line) ? ofProgram(line, where).or(() -> KernelErrors.in(line, where)) : Optional.empty();
    }

    static boolean mayComplain(String line) {
        return Lists.any(HINTS, line.toLowerCase(Locale.ROOT)::contains);
    }

    /** Of a very long line, the part around its first refusal. */
    private static String shortened(String line) {
        Matcher denial = KernelErrors.DENIAL.matcher(line);
        int start = line.length() > LONGEST_LINE && denial.find() ? Math.max(0, denial.start() - LONGEST_LINE / 2) : 0;
        return line.substring(start, Math.min(line.length(), start + LONGEST_LINE));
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
                FileUse.Check check = new FileUse.Check(program, rule, false, false);
                Optional<FileError> error = pathIn(line, rule.complaint())
                        .map(path -> new FileError(path, FileError.Type.REFUSED, check, where))
                        .or(() -> pathIn(line, rule.notEmptyComplaint())
                                .map(path -> new FileError(path, FileError.Type.NOT_EMPTY, check, where)));
                if (error.isPresent()) {
                    return error;
                }
            }
        }
        return Optional.empty();
    }

    /** Absent if the line is not this complaint, and an empty text if the complaint names no path. */
    private static Optional<String> pathIn(String line, @Nullable Pattern complaint) {
        Matcher message = complaint == null ? null : complaint.matcher(line);
        if (message == null || !message.find()) {
            return Optional.empty();
        }
        Matcher path = ANY_PATH.matcher(message.groupCount() == 0 ? "" : message.group(1));
        return Optional.of(path.matches() ? UnixPaths.absolute(path.group()) : "");
    }
}
