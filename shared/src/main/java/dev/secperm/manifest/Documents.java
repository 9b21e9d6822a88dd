package dev.secperm.manifest;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** The documents of one file, as far as they could be read, and the error that ended the reading. */
public record Documents(List<Node> nodes, @Nullable InputError error) {
    public static Documents read(String file, byte[] bytes) {
        String text;
        try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
            StringWriter decoded = new StringWriter(bytes.length);
            reader.transferTo(decoded);
            text = decoded.toString();
        } catch (IOException e) {
            return new Documents(
                    List.of(),
                    new InputError(new Position(file, 1, 1), "not text in UTF-8, or in UTF-16 with a byte-order mark"));
        }
        return read(file, text);
    }

    public static boolean isJson(String text) {
        return text.stripLeading().startsWith("{") && collect(sink -> JsonReader.read("", text, sink)).error == null;
    }

    public static Documents read(String file, String text) {
        if (!text.stripLeading().startsWith("{")) {
            return YamlStream.read(file, text);
        }
        // kubectl tries failed JSON again as YAML, unless two documents have shown it to be a JSON stream.
        Documents json = collect(sink -> JsonReader.read(file, text, sink));
        if (json.error == null || json.nodes.size() > 1) {
            return json;
        }
        Documents yaml = YamlStream.read(file, text);
        return yaml.error == null || !yaml.nodes.isEmpty() || text.contains("{{") ? yaml : json;
    }

    static Documents collect(Consumer<Consumer<Node>> reader) {
        List<Node> nodes = new ArrayList<>();
        try {
            reader.accept(nodes::add);
            return new Documents(nodes, null);
        } catch (BadInputException e) {
            return new Documents(nodes, e.error());
        }
    }
}
