package dev.secperm.harness;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersionDetector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.thisptr.jackson.jq.BuiltinFunctionLoader;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;

/** Reads the programs' output with libraries that share no code with their own readers. */
public final class Json {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ObjectMapper YAML = new YAMLMapper();
    private static final Scope JQ = Scope.newEmptyScope();

    static {
        BuiltinFunctionLoader.getInstance().loadFunctions(Versions.JQ_1_6, JQ);
    }

    private Json() {}

    public static JsonNode parse(String json) {
        return read(JSON, json);
    }

    public static ObjectNode yaml(String yaml) {
        return (ObjectNode) read(YAML, yaml);
    }

    /** Objects that follow one another, as kubectl prints them, with each List taken apart. */
    public static List<JsonNode> stream(String json) {
        try {
            return JSON.readerFor(JsonNode.class).<JsonNode>readValues(json).readAll().stream()
                    .flatMap(node -> query(node, "if .kind == \"List\" then .items[] else . end").stream())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ObjectNode object() {
        return JSON.createObjectNode();
    }

    public static ObjectNode list(List<? extends JsonNode> items) {
        ObjectNode list = yaml("{apiVersion: v1, kind: List}");
        list.putArray("items").addAll(items);
        return list;
    }

    public static String toYaml(JsonNode node) {
        try {
            return YAML.writeValueAsString(node);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<JsonNode> query(JsonNode input, String jq) {
        List<JsonNode> results = new ArrayList<>();
        try {
            // This library lacks IN.
            JsonQuery.compile("def IN(s): . as $x | any(s; . == $x); " + jq, Versions.JQ_1_6)
                    .apply(Scope.newChildScope(JQ), input, results::add);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
        return results;
    }

    public static List<String> texts(JsonNode input, String jq) {
        return query(input, jq).stream().map(JsonNode::asText).toList();
    }

    private static JsonNode read(ObjectMapper mapper, String text) {
        try {
            return mapper.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What a JSON Schema objects to. */
    public static List<String> violations(JsonNode document, Path schema) {
        JsonNode read = parse(text(schema));
        return JsonSchemaFactory.getInstance(SpecVersionDetector.detect(read))
                .getSchema(read)
                .validate(document)
                .stream()
                .map(Object::toString)
                .toList();
    }

    /** The documents of a YAML stream, as one List. */
    public static ObjectNode documents(String yaml) {
        return list(Stream.of(yaml.split("(?m)^---\n"))
                .map(document -> read(YAML, document))
                .filter(JsonNode::isObject)
                .toList());
    }

    private static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
