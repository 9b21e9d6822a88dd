package dev.secperm.plugin.delivery;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import dev.secperm.evidence.Lists;
import dev.secperm.source.text.ConfidentialLines;
import dev.secperm.source.text.Edited;
import dev.secperm.source.text.SourceFile;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A diff for {@code git apply}, whose context stops short of every line that may hold a credential.
 *
 * @param lacksContext whether a hunk had to do without the line after it that git wants
 */
public record UnifiedDiff(List<String> lines, boolean lacksContext) {
    private static final int USUAL_CONTEXT = 3;

    /** The old lines from {@code start} to {@code end} give way to the new ones from {@code newStart} to {@code newEnd}. */
    private record Change(int start, int end, int newStart, int newEnd) {}

    /** Null if a changed line may hold a credential. The {@code copied} texts count as credentials. */
    public static @Nullable UnifiedDiff of(Edited file, Set<String> copied, Path here) {
        SourceFile before = file.before();
        SourceFile after = file.after();
        List<String> old = lines(before);
        List<String> now = lines(after);
        ConfidentialLines secret = ConfidentialLines.of(before, after, copied);
        List<Change> changes = changes(before, after, old, now);
        if (Lists.any(
                changes,
                change -> !secret.before().get(change.start, change.end).isEmpty()
                        || !secret.after().get(change.newStart, change.newEnd).isEmpty())) {
            return null;
        }
        List<String> lines = new ArrayList<>(
                changes.isEmpty()
                        ? List.of()
                        : List.of(
                                "--- " + (file.isNew() ? "/dev/null" : header("a/", before.name(), here)),
                                "+++ " + header("b/", before.name(), here)));
        boolean lacksContext = false;
        for (int first = 0, last = 0; first < changes.size(); first = ++last) {
            while (last + 1 < changes.size() && joined(changes.get(last), changes.get(last + 1), secret.before())) {
                last++;
            }
            int from = Math.max(
                    changes.get(first).start - USUAL_CONTEXT,
                    secret.before().previousSetBit(changes.get(first).start - 1) + 1);
            int end = changes.get(last).end;
            int hidden = secret.before().nextSetBit(end);
            int to = Math.min(Math.min(end + USUAL_CONTEXT, old.size()), hidden < 0 ? old.size() : hidden);
            lacksContext |= to == end && end < old.size();
            addHunk(changes.subList(first, last + 1), from, to, old, now, lines);
        }
        return new UnifiedDiff(lines, lacksContext);
    }

    /** Each object is compared by itself, since the cost of one comparison grows with the square of the changes in it. */
    private static List<Change> changes(SourceFile before, SourceFile after, List<String> old, List<String> now) {
        List<Map.Entry<Integer, String>> was = before.objectLines();
        List<Map.Entry<Integer, String>> is = after.objectLines();
        List<Change> changes = new ArrayList<>();
        for (int next = 0, start = 0, newStart = 0; ; next++) {
            boolean paired = next < Math.min(was.size(), is.size())
                    && was.get(next).getValue().equals(is.get(next).getValue());
            int end = paired ? was.get(next).getKey() : old.size();
            int newEnd = paired ? is.get(next).getKey() : now.size();
            for (AbstractDelta<String> delta : DiffUtils.diff(old.subList(start, end), now.subList(newStart, newEnd))
                    .getDeltas()) {
                int at = start + delta.getSource().getPosition();
                int newAt = newStart + delta.getTarget().getPosition();
                changes.add(new Change(
                        at,
                        at + delta.getSource().size(),
                        newAt,
                        newAt + delta.getTarget().size()));
            }
            if (!paired) {
                return changes;
            }
            start = end;
            newStart = newEnd;
        }
    }

    private static boolean joined(Change one, Change next, BitSet secret) {
        return next.start - one.end <= 2 * USUAL_CONTEXT
                && secret.get(one.end, next.start).isEmpty();
    }

    private static void addHunk(
            List<Change> changes, int from, int to, List<String> old, List<String> now, List<String> lines) {
        Change first = changes.get(0);
        Change last = changes.get(changes.size() - 1);
        lines.add("@@ -" + range(from, to) + " +"
                + range(first.newStart - (first.start - from), last.newEnd + (to - last.end)) + " @@");
        int at = from;
        for (Change change : changes) {
            old.subList(at, change.start).forEach(line -> lines.add(" " + line));
            old.subList(change.start, change.end).forEach(line -> lines.add("-" + line));
            now.subList(change.newStart, change.newEnd).forEach(line -> lines.add("+" + line));
            at = change.end;
        }
        old.subList(at, to).forEach(line -> lines.add(" " + line));
    }

    /** An empty range is numbered by the line before it. */
    private static String range(int from, int to) {
        return (from == to ? from : from + 1) + "," + (to - from);
    }

    private static List<String> lines(SourceFile file) {
        List<String> lines = new ArrayList<>(List.of(file.marked().split("\n", -1)));
        String unfinished = lines.remove(lines.size() - 1);
        return unfinished.isEmpty() ? lines : Lists.plus(lines, unfinished + "\n\\ No newline at end of file");
    }

    /** git wants a path below the current folder, a tab after one with spaces, and quotes around one with controls. */
    private static String header(String prefix, String name, Path here) {
        Path file = here.resolve(name.replaceAll("^<(.*)>$", "$1")).normalize();
        String path = prefix
                + (file.startsWith(here)
                                ? here.relativize(file)
                                : Objects.requireNonNull(file.getRoot()).relativize(file))
                        .toString()
                        .replace(File.separatorChar, '/');
        Matcher special = Pattern.compile("[\\p{Cntrl}\"\\\\]").matcher(path);
        return special.find()
                ? "\""
                        + special.replaceAll(match -> String.format(
                                Locale.ROOT, "\\\\%03o", (int) match.group().charAt(0)))
                        + "\""
                : path + (path.contains(" ") ? "\t" : "");
    }
}
