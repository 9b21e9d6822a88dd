package dev.secperm.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a tree back out. */
public final class JsonWriter {
    private static final JsonFactory FACTORY = new JsonFactory();

    private JsonWriter() {}

    public static String text(Node node) {
        return text(node, null);
    }

    public static String pretty(Node node, String indent) {
        return text(node, layout(indent));
    }

    /** Laid out as kubectl and jq lay it out. */
    public static DefaultPrettyPrinter layout(String indent) {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        DefaultIndenter indenter = new DefaultIndenter(indent, "\n");
        return new DefaultPrettyPrinter(separators).withObjectIndenter(indenter).withArrayIndenter(indenter);
    }

    private static String text(Node node, @Nullable DefaultPrettyPrinter layout) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text).setPrettyPrinter(layout)) {
            write(node, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    public static void write(Node node, JsonGenerator out) throws IOException {
        if (node instanceof Mapping mapping) {
            out.writeStartObject();
            for (Map.Entry<String, Node> field : mapping.fields().entrySet()) {
                out.writeFieldName(field.getKey());
                write(field.getValue(), out);
            }
            out.writeEndObject();
        } else if (node instanceof Node.Sequence list) {
            out.writeStartArray();
            for (Node item : list.items()) {
                write(item, out);
            }
            out.writeEndArray();
        } else if (node instanceof Node.Text text) {
            out.writeString(text.value());
        } else if (node instanceof Node.Int number) {
            out.writeNumber(number.value());
        } else if (node instanceof Node.Real number) {
            out.writeNumber(number.value());
        } else if (node instanceof Node.Bool flag) {
            out.writeBoolean(flag.value());
        } else {
            out.writeNull();
        }
    }
}
