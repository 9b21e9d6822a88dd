package dev.secperm.plugin.delivery;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Patch;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.source.SecretLines;
import dev.secperm.fix.source.SourceFile;
import dev.secperm.plugin.host.Failure;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A diff that {@code git apply} takes, whose context stops short of any Secret's data. */
public final class UnifiedDiff {
    private static final int USUAL_CONTEXT = 3;

    private UnifiedDiff() {}

    public static List<String> of(SourceFile before, SourceFile after) {
        if (before.text().isEmpty()) {
            // The library numbers an empty original from 1, which git refuses.
            List<String> added = lines(after);
            return Lists.join(
                    List.of(
                            "--- /dev/null",
                            "+++ " + header("b/", before.name()),
                            "@@ -0,0 +1," + added.size() + " @@"),
                    added.stream().map(line -> "+" + line).toList());
        }
        List<String> old = lines(before);
        Patch<String> patch = DiffUtils.diff(old, lines(after));
        BitSet secret = SecretLines.in(before);
        int context = USUAL_CONTEXT;
        for (AbstractDelta<String> delta : patch.getDeltas()) {
            int first = delta.getSource().getPosition();
            int above = secret.previousSetBit(first - 1);
            int below = secret.nextSetBit(first);
            context = Math.min(
                    context,
                    Math.min(
                            above < 0 ? context : first - above - 1,
                            below < 0
                                    ? context
                                    : below - first - delta.getSource().size()));
        }
        if (context < 0) {
            throw Failure.usage("a diff of " + before.name()
                    + " would show a Secret, which shares a line with the change; use -o patch or --write");
        }
        return UnifiedDiffUtils.generateUnifiedDiff(
                header("a/", before.name()), header("b/", before.name()), old, patch, context);
    }

    private static List<String> lines(SourceFile file) {
        List<String> lines = new ArrayList<>(List.of(file.marked().split("\n", -1)));
        String unfinished = lines.remove(lines.size() - 1);
        return unfinished.isEmpty() ? lines : Lists.plus(lines, unfinished + "\n\\ No newline at end of file");
    }

    /** git wants a path below the current folder, a tab after one with spaces, and quotes around one with controls. */
    private static String header(String prefix, String name) {
        Path here = Path.of("").toAbsolutePath();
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
