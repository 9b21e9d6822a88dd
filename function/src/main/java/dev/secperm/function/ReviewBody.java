package dev.secperm.function;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import java.io.IOException;
import java.util.function.Supplier;

/** An AdmissionReview, read straight into the engine's tree. Funqy hides why a body failed, so that travels along. */
@JsonDeserialize(using = ReviewBody.Reading.class)
@JsonSerialize(using = ReviewBody.Writing.class)
public final class ReviewBody {
    private final Supplier<Mapping> tree;

    ReviewBody(Supplier<Mapping> tree) {
        this.tree = tree;
    }

    Mapping tree() {
        return tree.get();
    }

    public static final class Reading extends JsonDeserializer<ReviewBody> {
        @Override
        public ReviewBody deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            try {
                Mapping read = JsonReader.object(parser);
                return new ReviewBody(() -> read);
            } catch (BadInputException e) {
                return new ReviewBody(() -> {
                    throw e;
                });
            }
        }
    }

    public static final class Writing extends JsonSerializer<ReviewBody> {
        @Override
        public void serialize(ReviewBody body, JsonGenerator out, SerializerProvider provider) throws IOException {
            JsonWriter.write(body.tree(), out);
        }
    }
}
