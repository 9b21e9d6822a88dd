package dev.secperm.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** What a program printed, and how it ended. */
public record Result(int exit, String out, String err) {
    public Result exits(int expected) {
        assertThat(exit).as("exit code after:%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    public JsonNode json() {
        return Json.parse(out);
    }

    public List<String> texts(String jq) {
        return Json.texts(json(), jq);
    }

    public List<String> findings() {
        return texts(".findings[].id");
    }

    /** Holds a report to the published schema. */
    public Result matchesSchema() {
        assertThat(Json.violations(json(), Settings.root().resolve("docs/report.schema.json")))
                .isEmpty();
        return this;
    }

    /** What follows "LABEL: " on standard error, line by line. */
    public List<String> told(String label) {
        return err.lines()
                .filter(line -> line.startsWith(label + ": "))
                .map(line -> line.substring(label.length() + 2))
                .toList();
    }
}
