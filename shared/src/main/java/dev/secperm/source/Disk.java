package dev.secperm.source;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that sources are read from. A name is a path with slashes, as the user would write it. */
public interface Disk {
    /** Null if there is no such file. */
    byte @Nullable [] read(String name);

    boolean isFolder(String name);

    /** The names of a folder's entries, sorted. Links to folders are left out. */
    List<String> list(String folder);

    /** Whether the name leads to a place in the folder, once all links are followed. */
    boolean within(String folder, String name);

    /** The name without {@code .} and, where it can be, without {@code ..}. */
    static String clean(String name) {
        Deque<String> steps = new ArrayDeque<>();
        for (String step : name.split("/", -1)) {
            if (step.equals("..") && !steps.isEmpty() && !steps.getLast().equals("..")) {
                steps.removeLast();
            } else if (!step.isEmpty() && !step.equals(".")) {
                steps.add(step);
            }
        }
        String joined = (name.startsWith("/") ? "/" : "") + String.join("/", steps);
        return joined.isEmpty() ? "." : joined;
    }

    /** The name of what lies at this path below the folder. */
    static String below(String folder, String path) {
        return clean(folder + "/" + path);
    }

    static String folderOf(String name) {
        return below(name, "..");
    }

    /** By their spelling alone. Both must be clean. */
    static boolean holds(String folder, String name) {
        String prefix = folder.equals(".") ? "" : folder.equals("/") ? folder : folder + "/";
        return name.equals(folder)
                || (name.startsWith(prefix) && !(name.substring(prefix.length()) + "/").matches("(\\.\\.)?/.*"));
    }
}
