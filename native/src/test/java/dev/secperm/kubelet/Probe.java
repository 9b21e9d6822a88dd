package dev.secperm.kubelet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has a container report who it is, and try to read and write whatever it finds in its mounts. */
final class Probe {
    private static final String SCRIPT = """
        echo "id $(id -u) $(id -g) $(id -G | tr ' ' '\\n' | sort -nu | xargs)"
        find -L /mnt/* /var/run/secrets/kubernetes.io/serviceaccount -name '..*' -prune -o -print 2>/dev/null | while read -r p; do
          r=false w=false
          if [ -d "$p" ]; then
            (cd "$p" && ls) >/dev/null 2>&1 && r=true
            mkdir "$p/..$HOSTNAME$0" 2>/dev/null && w=true && rmdir "$p/..$HOSTNAME$0"
          else
            cat "$p" >/dev/null 2>&1 && r=true
            (: >>"$p") 2>/dev/null && w=true
          fi
          echo "$p $(printf %04d "$(stat -Lc %a "$p")") $(stat -Lc '%u %g' "$p") $r $w"
        done
        """;
    private static final List<String> COLUMNS = List.of("mode", "uid", "gid", "readable", "writable");

    private Probe() {}

    static void install(JsonNode container) {
        ((ObjectNode) container)
                .putArray("command")
                .add("sh")
                .add("-c")
                .add(SCRIPT)
                .add(container.get("name").asText());
    }

    /** Where a container's entry in a report differs from its log. An unknown counts as a difference. */
    static List<String> differences(JsonNode predicted, String log) {
        Map<String, String> seen = new TreeMap<>();
        log.lines().map(line -> line.split(" ", 2)).forEach(line -> seen.put(line[0], line[1]));
        Map<String, String> said = new TreeMap<>();
        said.put("id", String.join(" ", Json.texts(predicted, ".uid, .gid, .groups[]")));
        for (JsonNode file : predicted.get("files")) {
            said.put(
                    file.get("path").asText(),
                    COLUMNS.stream().map(column -> file.get(column).asText()).collect(Collectors.joining(" ")));
        }
        // A report leaves out the folders between a mount and its files.
        seen.keySet()
                .removeIf(path -> !said.containsKey(path)
                        && said.keySet().stream().anyMatch(other -> other.startsWith(path + "/")));
        said.keySet().removeIf(path -> path.endsWith("/*"));
        return Stream.concat(seen.keySet().stream(), said.keySet().stream())
                .distinct()
                .filter(path -> !Objects.equals(seen.get(path), said.get(path)))
                .map(path -> path + ": predicted " + said.get(path) + ", but the container saw " + seen.get(path))
                .toList();
    }
}
