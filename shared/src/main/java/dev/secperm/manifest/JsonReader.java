package dev.secperm.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds trees from JSON: files, with positions, and a server's answers, without. */
public final class JsonReader {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.MAX_BYTES)
                    .build())
            .build();

    private final @Nullable String file;
    private final JsonParser parser;
    private PackedFields.@Nullable Packer packer;

    private JsonReader(@Nullable String file, JsonParser parser) {
        this.file = file;
        this.parser = parser;
    }

    /** The one object that a server or a program answered with. */
    public static Mapping object(byte[] json) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            parser.nextToken();
            return object(parser);
        } catch (IOException e) {
            throw new BadInputException(null, "not valid JSON");
        }
    }

    /** The object at which a parser stands. */
    public static Mapping object(JsonParser parser) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new BadInputException(null, "not a JSON object");
        }
        return new JsonReader(null, parser).mapping(0, null);
    }

    /** A server's list. Its metadata and each item are handed over as they are reached, and the rest is returned. */
    public static Mapping list(byte[] json, Consumer<Mapping> metadata, Consumer<Mapping> items) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            JsonReader reader = new JsonReader(null, parser);
            FieldMap.Builder rest = new FieldMap.Builder();
            for (String name = parser.nextToken() == JsonToken.START_OBJECT ? parser.nextFieldName() : null;
                    name != null;
                    name = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("items")) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        items.accept(object(parser));
                    }
                    rest.put(name, new Node.Null(null));
                } else {
                    Node value = reader.node(1);
                    rest.put(name, value);
                    if (name.equals("metadata") && value instanceof Mapping mapping) {
                        metadata.accept(mapping);
                    }
                }
            }
            return new Mapping(rest.build(), null);
        } catch (IOException e) {
            throw new BadInputException(null, "not valid JSON");
        }
    }

    /** For text that anybody may have written, such as an annotation. */
    public static Mapping objectOrEmpty(String json) {
        try {
            return object(json.getBytes(StandardCharsets.UTF_8));
        } catch (BadInputException e) {
            return Mapping.EMPTY;
        }
    }

    static void read(String file, String text, Consumer<Node> documents) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            JsonReader reader = new JsonReader(file, parser);
            reader.packer = text.length() < PackedFields.Packer.LONG_TEXT ? null : new PackedFields.Packer();
            while (parser.nextToken() != null) {
                documents.accept(reader.node(0));
            }
        } catch (JsonProcessingException e) {
            Position at = e.getLocation() == null ? new Position(file, 1, 1) : position(file, e.getLocation());
            throw SyntaxErrors.explain(at, text, "JSON", e.getOriginalMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Node node(int depth) throws IOException {
        Position at = file == null ? null : position(file, parser.currentTokenLocation());
        Limits.checkDepth(depth, at);
        return switch (parser.currentToken()) {
            case START_OBJECT -> mapping(depth, at);
            case START_ARRAY -> sequence(depth, at);
            case VALUE_STRING -> new Node.Text(parser.getText(), at);
            case VALUE_NUMBER_INT ->
                parser.getTextLength() < 18
                        ? new Node.Int(parser.getLongValue(), parser.getText(), at)
                        : Scalars.resolve(parser.getText(), at);
            case VALUE_NUMBER_FLOAT -> Scalars.resolve(parser.getText(), at);
            case VALUE_TRUE, VALUE_FALSE -> new Node.Bool(parser.getBooleanValue(), at);
            default -> new Node.Null(at);
        };
    }

    private Mapping mapping(int depth, @Nullable Position at) throws IOException {
        FieldMap.Builder fields = new FieldMap.Builder();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            if (packer != null) {
                packer.enter(depth, name);
            }
            parser.nextToken();
            Node value = node(depth + 1);
            fields.put(name, packer == null ? value : packer.field(depth, name, value));
        }
        return new Mapping(fields.build(), at);
    }

    private Node sequence(int depth, @Nullable Position at) throws IOException {
        List<Node> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(node(depth + 1));
        }
        return new Node.Sequence(List.copyOf(items), at);
    }

    private static Position position(String file, JsonLocation location) {
        return new Position(file, location.getLineNr(), location.getColumnNr());
    }
}
