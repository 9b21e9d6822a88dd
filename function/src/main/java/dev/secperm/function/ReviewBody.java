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
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import io.quarkus.jackson.ObjectMapperCustomizer;
import jakarta.inject.Singleton;
import java.io.IOException;

/** An AdmissionReview, read straight into the engine's tree. */
@JsonDeserialize(using = ReviewBody.Reading.class)
@JsonSerialize(using = ReviewBody.Writing.class)
public record ReviewBody(@JsonIgnore Mapping tree) {

    public static final class Reading extends JsonDeserializer<ReviewBody> {
        @Override
        public ReviewBody deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return new ReviewBody(JsonReader.object(parser));
        }
    }

    public static final class Writing extends JsonSerializer<ReviewBody> {
        @Override
        public void serialize(ReviewBody body, JsonGenerator out, SerializerProvider provider) throws IOException {
            JsonWriter.write(body.tree(), out);
        }
    }

    /** No object that an API server can store, with its old version, has more tokens. */
    @Singleton
    static class Bounds implements ObjectMapperCustomizer {
        @Override
        public void customize(ObjectMapper mapper) {
            mapper.getFactory()
                    .setStreamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(1_500_000)
                            .build());
        }
    }
}
