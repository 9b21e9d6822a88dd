package dev.secperm.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Compares a report with what containers saw of their own identity, and at some paths. */
public final class SeenFiles {
    private static final List<String> COLUMNS = List.of("mode", "uid", "gid", "readable", "writable");

    private SeenFiles() {}

    /** Each record is {@code {pod, uid, gid, groups, files}}. A file may be {@code missing}, or {@code hidden} behind a directory. */
    public static List<String> differences(JsonNode report, List<JsonNode> records) {
        Map<String, JsonNode> predicted = new HashMap<>();
        report.get("workloads")
                .forEach(workload ->
                        predicted.put(workload.get("object").asText().split("/")[2], workload.at("/containers/0")));
        List<String> differences = new ArrayList<>();
        for (JsonNode seen : records) {
            String pod = seen.get("pod").asText();
            JsonNode container = predicted.get(pod);
            if (!Stream.of("uid", "gid", "groups")
                    .allMatch(field -> seen.get(field)
                            .toString()
                            .equals(container.get(field).toString()))) {
                differences.add(pod + ": predicted " + Json.texts(container, ".uid, .gid, .groups[]") + ", but saw "
                        + Json.texts(seen, ".uid, .gid, .groups[]"));
            }
            Map<String, JsonNode> files = new HashMap<>();
            container.get("files").forEach(file -> files.put(file.get("path").asText(), file));
            for (JsonNode file : seen.get("files")) {
                JsonNode said = files.getOrDefault(file.get("path").asText(), Json.object());
                if (!agrees(said, file)) {
                    differences.add(pod + ": predicted " + Json.query(said, "del(.because)") + ", but saw " + file);
                }
            }
        }
        return differences;
    }

    private static boolean agrees(JsonNode said, JsonNode seen) {
        if (seen.has("hidden")) {
            return Stream.of("readable", "writable")
                    .allMatch(column -> said.path(column).asText().equals("false"));
        }
        return seen.has("missing")
                ? said.path("missing").asBoolean()
                : COLUMNS.stream()
                        .allMatch(column -> seen.get(column)
                                .asText()
                                .equals(said.path(column).asText()));
    }
}
