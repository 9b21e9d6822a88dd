package dev.secperm.plugin.live;

import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Observation;
import dev.secperm.files.access.Stat;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what {@code id} and {@code stat} print, in GNU's and BusyBox's versions alike. */
final class ToolOutput {
    /** The raw mode in hexadecimal, which holds the type too, then the owner, the group and the name. */
    static final String STAT_FORMAT = "%f %u %g %n";

    private static final Pattern NAMES = Pattern.compile("\\([^)]*\\)");
    private static final Pattern ID = Pattern.compile("uid=(\\d{1,10}) gid=(\\d{1,10})(?:.*?groups=([\\d,]+))?");
    private static final Pattern STAT = Pattern.compile("([0-9a-f]{1,4}) (\\d{1,10}) (\\d{1,10}) (.*)");

    private ToolOutput() {}

    /** An observation with no files yet; null if the text is not that of {@code id}. */
    static @Nullable Observation identity(String output) {
        Matcher id = ID.matcher(NAMES.matcher(output).replaceAll(""));
        if (!id.find()) {
            return null;
        }
        List<Long> groups = Arrays.stream(Objects.toString(id.group(3), "").split(",", -1))
                .filter(group -> group.matches("\\d{1,10}"))
                .map(Long::valueOf)
                .toList();
        return new Observation(Long.parseLong(id.group(1)), Long.parseLong(id.group(2)), groups, new TreeMap<>());
    }

    static Map<String, Stat> stats(String output, List<String> asked) {
        Map<String, Stat> stats = new HashMap<>();
        output.lines()
                .map(STAT::matcher)
                .filter(Matcher::matches)
                .filter(line -> asked.contains(line.group(4)))
                .forEach(line -> {
                    int raw = Integer.parseInt(line.group(1), 16);
                    stats.put(
                            line.group(4),
                            new Stat(
                                    type(raw),
                                    Mode.of(raw & 07777),
                                    Long.valueOf(line.group(2)),
                                    Long.valueOf(line.group(3))));
                });
        return stats;
    }

    private static Stat.Type type(int raw) {
        return switch (raw & 0170000) {
            case 0100000 -> Stat.Type.FILE;
            case 0040000 -> Stat.Type.DIRECTORY;
            case 0140000 -> Stat.Type.SOCKET;
            default -> Stat.Type.DEVICE;
        };
    }
}
