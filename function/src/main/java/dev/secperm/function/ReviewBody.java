package dev.secperm.function;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import io.quarkus.jackson.ObjectMapperCustomizer;
import jakarta.inject.Singleton;
import java.io.IOException;

/** An AdmissionReview, read straight into the engine's tree. */
public record ReviewBody(@JsonIgnore Mapping tree) {

    private static final class Reading extends JsonDeserializer<ReviewBody> {
        @Override
        public ReviewBody deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return new ReviewBody(JsonReader.object(parser));
        }
    }

    private static final class Writing extends JsonSerializer<ReviewBody> {
        @Override
        public void serialize(ReviewBody body, JsonGenerator out, SerializerProvider provider) throws IOException {
            JsonWriter.write(body.tree(), out);
        }
    }

    /**
     * Jackson's annotations would do the same as this module, but Quarkus would then try to register the tree's classes for
     * reflection.
     */
    @Singleton
    static class JsonSetup implements ObjectMapperCustomizer {
        @Override
        public void customize(ObjectMapper mapper) {
            mapper.registerModule(new SimpleModule()
                    .addDeserializer(ReviewBody.class, new Reading())
                    .addSerializer(ReviewBody.class, new Writing()));
            // No object that an API server can store, with its old version, has more tokens.
            mapper.getFactory()
                    .setStreamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(1_500_000)
                            .build());
        }
    }
}
