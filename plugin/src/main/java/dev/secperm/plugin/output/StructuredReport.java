package dev.secperm.plugin.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import dev.secperm.manifest.JsonWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The report for programs. */
public final class StructuredReport {
    public interface Content {
        void write(JsonGenerator out) throws IOException;
    }

    private StructuredReport() {}

    public static void json(Content report, PrintWriter out) {
        // Escaping all but ASCII also keeps a name's control characters away from a terminal.
        JsonFactory factory =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        write(report, factory, out, JsonWriter.layout("  "));
        out.write('\n');
    }

    public static void yaml(Content report, PrintWriter out) {
        YAMLFactory factory = YAMLFactory.builder()
                .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
                .disable(YAMLGenerator.Feature.SPLIT_LINES)
                .build();
        write(report, factory, out, null);
    }

    private static void write(
            Content report, JsonFactory factory, PrintWriter out, @Nullable DefaultPrettyPrinter layout) {
        try (JsonGenerator generator = factory.createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                // A run that fails halfway must not leave what looks like a whole report.
                .disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT)) {
            report.write(generator.setPrettyPrinter(layout));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
