package dev.secperm.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedFieldsTest {

    private static final String OBJECT = """
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"},
             "spec": {"numbers": [0, -1, 200, 9223372036854775807, 0.5, -1e300], "empty": {}, "none": null,
                      "flags": [true, false, []], "text": "é", "deep": {"er": {"spec": {"a": ""}}}},
             "status": {"phase": "Running"}}
            """;

    @ParameterizedTest
    @ValueSource(strings = {"%s", "# YAML\n%s", "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [%s]}"})
    void aLongInputGivesTheSameValuesAndPositions(String layout) {
        String text = layout.formatted(OBJECT);
        Resource plain = Trees.objects(text).get(0);
        Resource packed =
                Trees.objects(text + "\n".repeat(PackedFields.Packer.LONG_TEXT)).get(0);

        assertThat(plain.spec().fields()).isNotInstanceOf(PackedFields.class);
        assertThat(packed.spec().fields()).isInstanceOf(PackedFields.class);
        assertThat(packed.unpacked().status().fields()).isNotInstanceOf(PackedFields.class);
        assertThat(packed.unpacked()).isEqualTo(plain);
        assertThat(packed).isEqualTo(plain);
    }

    @Test
    void aFieldThatWasReadKeepsItsIdentity() {
        Resource packed = Trees.objects(OBJECT + "\n".repeat(PackedFields.Packer.LONG_TEXT))
                .get(0);

        assertThat(packed.spec().get("deep")).isSameAs(packed.spec().get("deep"));
    }
}
