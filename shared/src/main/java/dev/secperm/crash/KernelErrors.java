package dev.secperm.crash;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises the kernel's refusals of a file, as the usual runtimes and tools word them. */
final class KernelErrors {
    static final Pattern DENIAL = Pattern.compile(
            "permission ?denied(?! \\(publickey| \\(password|, please| for | to )|operation not permitted|read-only file ?system|AccessDeniedException|\\bEACCES\\b(?!: p)",
            Pattern.CASE_INSENSITIVE);

    /** A path must start a word, so that no part of a URL, which may hold a password, is taken for one. */
    static final String PATH = "(?<![^\\s\"'`=(\\[])(/[\\p{L}\\p{N}_.][\\p{L}\\p{N}_.@+/-]{0,254})";

    private static final String SPACED = "[\\p{L}\\p{N}_./][\\p{L}\\p{N}_.@+/ ()-]{0,254}";
    private static final String RELATIVE = "[\\p{L}\\p{N}_.][\\p{L}\\p{N}_.+/-]{0,254}";
    private static final String NO_REQUEST = "(?<!(?:GET|PUT|POST|HEAD|PATCH|DELETE) )";
    private static final String CALLS =
            "open|openat|mkdir|mkdirat|stat|lstat|remove|unlinkat|chmod|chown|lchown|readlink|symlink|fork/exec|exec|touch|cat|grep|tee|chgrp|sh|bash|line [0-9]{1,5}";

    /** Only an error's usual words may stand between the path and the refusal, or a request's path would pass for a file. */
    private static final String BETWEEN =
            "(?:, [0-9]{1,10}\\)|\\))?[ :(\\[-]{1,4}(?:(?:failed|not found|Cannot (?:open|stat|mkdir)|could not be opened(?: in append mode)?|for (?:writ|read|append|sav|output)\\w*|OS|(?i:err(?:no|code|or)|failed to open (?:stream|dir\\w*))|13|30|1)[ :(\\]\"-]{1,4}){0,3}$";

    /** Each has the path as its only group, and the first that fits counts. */
    private static final List<Pattern> BEFORE = patterns(
            NO_REQUEST + "[\"'`](/" + SPACED + ")[\"'`]" + BETWEEN,
            "(?:\\b(?:" + CALLS + "|Exception):? |\\w\\()(/" + SPACED + "?)" + BETWEEN,
            "Exception: (" + SPACED + "?) \\($",
            NO_REQUEST + PATH + "[\"'`]?" + BETWEEN,
            "(?:open|creat|remov|access|touch|mkdir|ownership|permissions|file|dir|key|stat)[\\w/ ()]{0,30} [\"'`]("
                    + SPACED + ")[\"'`]" + BETWEEN,
            "(?:\\b(?:" + CALLS + "|create|file|dir):? |\\b(?:fopen|file_put_contents)\\()(" + RELATIVE + ")" + BETWEEN,
            " " + NO_REQUEST + "(\\./" + RELATIVE + ")" + BETWEEN);

    private static final List<Pattern> AFTER = patterns(
            "(?: ?: |, \\w+ |(?: @ \\w+)? - | \\(os error [0-9]{1,3}\\) at path )[\"'`](" + SPACED + ")[\"'`]",
            "(?<=Exception)[:\\[] ?(" + SPACED + ")(?:$|]| ->)",
            "(?:: |\\[|(?: @ \\w+)? - )[\"'`]?" + PATH,
            " @ \\w+ - (" + RELATIVE + ")");

    /** Messages that fit none of the general patterns. runc names the node's path first, so its second path is taken. */
    private static final List<Map.Entry<Pattern, FileError.Type>> OWN = List.of(
            wording(
                    "to rootfs (?:\"[^\"]{1,300}\" )?at \"(/" + SPACED
                            + ")\".{0,900}(?i:read-only file system|permission denied|not a directory)",
                    FileError.Type.MOUNT),
            wording("chdir to cwd \\(\"(/" + SPACED + ")\"\\).{0,60}permission denied", FileError.Type.READ),
            wording("No usable temporary directory found in \\['(/" + SPACED + ")'", FileError.Type.WRITE),
            wording(
                    "\\(in server root dir (/" + SPACED + "?)\\)(?: for saving)?: Permission denied",
                    FileError.Type.WRITE),
            wording("\\(in server root dir (/" + SPACED + "?)\\)(?: for saving)?: Read-only", FileError.Type.READ_ONLY),
            wording("Access to the path '(" + SPACED + ")' is denied", FileError.Type.DENIED),
            wording("Can't create test file '?" + PATH + "(?!.*(?i:no such))", FileError.Type.WRITE),
            wording(
                    "insufficient permission for adding an object to repository database (/?" + RELATIVE + ")",
                    FileError.Type.WRITE),
            wording(
                    "(?:_DATA='|[dD]irectory [\"']?)(/" + SPACED + "?)[\"']? is not writ(?:e)?able",
                    FileError.Type.WRITE));

    /** Redis, MySQL and PostgreSQL move into their data directory, so the working directory would misplace these paths. */
    private static final Pattern IN_DATA_DIRECTORY = Pattern.compile(String.join(
            "|",
            "append-only (?:file|dir)(?: [\\w.-]{1,254})?: (?:Permission denied|Read-only)",
            "'[^/'][^']{0,254}' (?:not found )?\\((?i:errcode:|(?:OS )?errno:?) (?:13|30) ",
            "data file '[^/'][^']{0,254}' must be writable|InnoDB\\W{1,2}Operating system error number 13\\b",
            "(?:FATAL|PANIC): {1,2}could not [a-z ]{1,40} \"[^/\"][^\"]{0,254}\": (?:Permission denied|Read-only)"));

    /** These name no path, and can only confirm what is predicted. */
    private static final List<Map.Entry<Pattern, FileError.Type>> BARE = List.of(
            wording("Unable to write to the backend|mkdir\\(\\): Permission denied", FileError.Type.WRITE),
            wording("Permission denied \\(os error 13\\)|code: 13, kind: PermissionDenied", FileError.Type.DENIED),
            wording(
                    "Read-only file system \\(os error 30\\)|code: 30, kind: ReadOnlyFilesystem|mkdir\\(\\): Read-only",
                    FileError.Type.READ_ONLY));

    /** Tools that open only what they read. */
    private static final String READERS =
            "cat|[ef]?grep|head|tail|wc|cut|ls|du|find|diff|cmp|base64|(?:md5|sha[0-9]{1,3})sum";

    /**
     * A copier or a shell "cannot create" its target, so what it cannot open is its source. tar and dd word both alike,
     * and are left out.
     */
    private static final String OF_SOURCE = String.join(
            "|",
            "\\b(?:" + READERS + "|sed|[gm]?awk): [\"'`]{0,2}: ",
            "\\b(?:" + READERS + "|cp|mv|install|[gm]?awk|(?:[bd]?a)?sh|line [0-9]{1,5}): (?:[0-9]{1,5}: )?(?:\\.: )?"
                    + "(?:cannot|can't) (?:open|stat|access)(?!.{0,300} for (?:writ|append|output))",
            ": Cannot stat: |\\bsend_files failed to open");

    private static final Pattern TOOL_DIRECTORY = Pattern.compile("(?<![\\w./-])(?:/usr)?/bin/(?=\\w{1,20}: )");

    private static final List<Map.Entry<Pattern, FileError.Type>> OPERATIONS = List.of(
            wording("(?i)\\b(?:cannot|can't) (?:remove|move)|\\bunlink", FileError.Type.REMOVE),
            wording("(?i)read-only file ?system", FileError.Type.READ_ONLY),
            wording("\\bexec: ", FileError.Type.EXECUTE),
            wording("(?i)ch(own|mod|grp)|(chang|preserv)\\w+ (the )?(owner|permission)", FileError.Type.ALTER),
            wording(OF_SOURCE, FileError.Type.READ),
            wording("\\btee: |\\bopen temporary file|\\bfor output|\\bmkstemp", FileError.Type.WRITE),
            wording(
                    "(?i)writ|creat|mkdir|mkdtemp|touch|\\block|sav(e|ing)|renam|remov|put_contents|append",
                    FileError.Type.WRITE),
            wording("(?i)\\bexec|\\bspawn", FileError.Type.EXECUTE),
            wording("(?i)\\bread|\\bload|scandir|get_contents|\\bcat:", FileError.Type.READ));

    private static final int REACH = 1000;

    private KernelErrors() {}

    /** The path follows the refusal directly, as in Python, Node and Java, or else comes just before it. */
    static Optional<FileError> in(String line, String where) {
        if (IN_DATA_DIRECTORY.matcher(line).find()) {
            return Optional.empty();
        }
        for (Map.Entry<Pattern, FileError.Type> wording : OWN) {
            Matcher own = wording.getKey().matcher(line);
            if (own.find()) {
                return Optional.of(FileError.of(own.group(1), wording.getValue(), where));
            }
        }
        Matcher denial = DENIAL.matcher(line);
        String path = denial.find() ? pathAround(line, denial) : null;
        return path == null
                ? Optional.empty()
                : Optional.of(FileError.of(path, operation(line.replace(path, "")), where));
    }

    static Optional<FileError> withoutPath(String line, String where) {
        if (IN_DATA_DIRECTORY.matcher(line).find()) {
            boolean readOnly = operation(line) == FileError.Type.READ_ONLY;
            return Optional.of(FileError.of("", readOnly ? FileError.Type.READ_ONLY : FileError.Type.WRITE, where));
        }
        return BARE.stream()
                .filter(wording -> wording.getKey().matcher(line).find())
                .findFirst()
                .map(wording -> FileError.of("", wording.getValue(), where));
    }

    private static @Nullable String pathAround(String line, MatchResult denial) {
        String before = line.substring(Math.max(0, denial.start() - REACH), denial.start());
        return Stream.concat(
                        AFTER.stream()
                                .map(pattern -> pattern.matcher(line)
                                        .region(denial.end(), line.length())
                                        .useTransparentBounds(true))
                                .filter(Matcher::lookingAt),
                        BEFORE.stream().map(pattern -> pattern.matcher(before)).filter(Matcher::find))
                .findFirst()
                .map(found -> found.group(1).strip().replaceFirst("(?<=\\w)\\.$", ""))
                .orElse(null);
    }

    private static FileError.Type operation(String line) {
        String words = TOOL_DIRECTORY.matcher(line).replaceAll("").replaceAll(PATH, "");
        return OPERATIONS.stream()
                .filter(operation -> operation.getKey().matcher(words).find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(FileError.Type.DENIED);
    }

    private static List<Pattern> patterns(String... all) {
        return Stream.of(all).map(Pattern::compile).toList();
    }

    private static Map.Entry<Pattern, FileError.Type> wording(String words, FileError.Type type) {
        return Map.entry(Pattern.compile(words), type);
    }
}
