package dev.secperm.workload;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Paths inside a Linux container, whatever system secperm itself runs on. */
public final class UnixPaths {
    private static final int LONGEST_PATH = 4096;

    private UnixPaths() {}

    /** The clean absolute form. The runtime takes a relative mount path as starting at the root. */
    public static String absolute(String path) {
        return path.startsWith("/") && isClean(path, 1) ? path : "/" + relative(path);
    }

    /** The clean form with no slash at either end; empty for the root. */
    public static String relative(String path) {
        if (isClean(path, 0)) {
            return path;
        }
        Deque<String> parts = new ArrayDeque<>();
        for (String part : path.split("/", -1)) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.addLast(part);
            }
        }
        return String.join("/", parts);
    }

    public static String join(String directory, String rest) {
        if (directory.isEmpty() || rest.isEmpty()) {
            return directory + rest;
        }
        return directory.endsWith("/") ? directory + rest : directory + "/" + rest;
    }

    /** What follows the directory in a clean path: empty for the directory itself, null for a path outside it. */
    public static @Nullable String below(String directory, String path) {
        if (!within(directory, path)) {
            return null;
        }
        boolean slashFollows = path.length() > directory.length() && !directory.isEmpty() && !directory.equals("/");
        return path.substring(directory.length() + (slashFollows ? 1 : 0));
    }

    public static boolean within(String directory, String path) {
        int end = directory.length();
        return path.startsWith(directory)
                && (path.length() == end || end == 0 || directory.equals("/") || path.charAt(end) == '/');
    }

    public static String parent(String path) {
        int slash = path.lastIndexOf('/');
        return slash == 0 ? "/" : path.substring(0, Math.max(0, slash));
    }

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Refuses what the API server refuses as a path inside a volume. */
    public static void checkRelative(Field<String> path) {
        String value = path.value();
        if (value.startsWith("/")
                || (value.contains("..") && ("/" + value + "/").contains("/../"))
                || value.length() > LONGEST_PATH) {
            throw new BadInputException(
                    path.at(),
                    path.name() + " must be a relative path without .., of at most " + LONGEST_PATH + " characters");
        }
    }

    /** Whether no part from this index on is empty, {@code .} or {@code ..}. */
    private static boolean isClean(String path, int from) {
        int start = from;
        while (start <= path.length()) {
            int slash = path.indexOf('/', start);
            int end = slash < 0 ? path.length() : slash;
            if (end - start <= 2 && path.regionMatches(start, "..", 0, end - start)) {
                return false;
            }
            start = end + 1;
        }
        return true;
    }
}
