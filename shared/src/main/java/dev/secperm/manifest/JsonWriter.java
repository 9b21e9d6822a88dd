package dev.secperm.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;

/** Writes a tree back out. */
public final class JsonWriter {
    private static final JsonFactory FACTORY = new JsonFactory();

    private JsonWriter() {}

    public static String text(Node node) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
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
