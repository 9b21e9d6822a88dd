package dev.secperm.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
    private static Documents read(String text) {
        return Documents.read("f", text.getBytes(StandardCharsets.UTF_8));
    }

    private static Mapping first(String text) {
        Documents documents = read(text);
        assertThat(documents.error()).isNull();
        return (Mapping) documents.nodes().get(0);
    }

    @ParameterizedTest
    @CsvSource({
        "0400,256",
        "00400,256",
        "+0400,256",
        "0o400,256",
        "0O400,256",
        "0_400,256",
        "0x100,256",
        "0b100000000,256",
        "256,256",
        "256.0,256",
        "400,400",
        "4e2,400",
        "0408,408",
        "01777,1023",
        "0,0",
        "-1,-1",
        "!!int '0400',256"
    })
    void readsNumbersAsKubectlDoes(String written, long value) {
        assertThat(first("mode: " + written).number("mode").value()).isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"0400\"", "4:16", "256.5", "!!str 256", "yes", "[1]", "99999999999999999999999"})
    void refusesWhatIsNoWholeNumberWithItsPosition(String written) {
        assertThatThrownBy(() -> first("a: 1\nmode: " + written).number("mode"))
                .isInstanceOfSatisfying(
                        BadInputException.class,
                        e -> assertThat(e.error().toString()).startsWith("f:2:7: mode must be a whole number"));
    }

    @ParameterizedTest
    @CsvSource({"y,true", "Yes,true", "ON,true", "true,true", "n,false", "off,false", "NO,false"})
    void readsKubectlsBooleans(String written, boolean value) {
        assertThat(first("a: " + written).flag("a").value()).isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"yEs", "1.2.3", "2026-01-01", "1Gi", "-", "_1", "0x"})
    void leavesOtherWordsAsText(String written) {
        assertThat(first("a: " + (written.equals("-") ? "'-'" : written)).text("a"))
                .isEqualTo(written);
    }

    @Test
    void nullIsUnsetAndTheLastDuplicateWins() {
        Mapping read = first("a: ~\nb: 1\nb: 2");
        assertThat(read.has("a")).isFalse();
        assertThat(read.number("b").value()).isEqualTo(2);
    }

    @Test
    void mergesWhereTheKeyStands() {
        Mapping merged = first("x: &x {a: 1, b: 1, c: 1}\ny: &y {c: 2, d: 2}\nm: {a: 0, <<: [*x, *y], b: 3}")
                .mapping("m");
        assertThat(JsonWriter.text(merged)).isEqualTo("{\"a\":1,\"c\":1,\"d\":2,\"b\":3}");
    }

    @Test
    void triesFailedJsonAsYamlUnlessItIsAStream() {
        assertThat(first("{\"mode\": 0440}").number("mode").value()).isEqualTo(288);
        Documents stream = read("{\"a\": 1}\n{\"a\": 2}\n{\"mode\": 0440}");
        assertThat(stream.nodes()).hasSize(2);
        assertThat(stream.error().toString()).startsWith("f:3:").contains("not valid JSON");
    }

    @Test
    void keepsPositionsInJson() {
        assertThat(first("{\n  \"a\": {\"b\": 7}}").mapping("a").number("b").at())
                .isEqualTo(new Position("f", 2, 14));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAByteOrderMarkAndWindowsLineEnds(String encoding) {
        Documents documents = Documents.read("f", "\uFEFFa: é\r\nb: 0400\r\n".getBytes(Charset.forName(encoding)));
        assertThat(JsonWriter.text(documents.nodes().get(0))).isEqualTo("{\"a\":\"é\",\"b\":256}");
    }

    @Test
    void keepsTheDocumentsBeforeAnError() {
        Documents documents = read("a: 1\n---\nb: [\n");
        assertThat(documents.nodes()).hasSize(1);
        assertThat(documents.error().at().line()).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name: {{ .Values.name }}",
                "a:\n  {{- if .Values.x }}\n  b: 1\n  {{- end }}",
                "{{- if .Values.on }}\nkind: Pod\n{{- end }}",
                "labels:\n  {{- include \"x\" . | nindent 4 }}",
                "name: {{ .Release.Name }}-db"
            })
    void namesAnUnrenderedTemplate(String text) {
        assertThat(read(text).error().message()).contains("unrendered template");
    }

    @Test
    void bracesInAStringAreNoTemplate() {
        assertThat(first("a: \"{{ .x }}\"\nb: |\n  {{ y }}\n").text("a")).isEqualTo("{{ .x }}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "p: *hunter2", "p: @hunter2", "p: \"hunter2\\q\"", "p: hunter2: x", "p: 'hunter2", "p: !hunter2!x y",
                        "p: [hunter2",
                "p: |hunter2", "p: \"\\xhunter2\"", "p: &\n", "{\"p\": hunter2\"}\n{", "{}\n{}\n{\"p\": hunter2}",
                        "{}\n{}\n{\"p\": 1hunter2}", "p: hunter2\u0001"
            })
    void errorsQuoteNoValue(String text) {
        assertThat(read(text).error().message()).doesNotContain("hunt").doesNotContain("(104)");
    }

    @Test
    void refusesDeepNestingAndAliasBombs() {
        assertThat(read("a: " + "[".repeat(5000)).error().message()).contains("nested more than 200");
        assertThat(read("{\"a\":".repeat(5000)).error().message()).contains("nested more than 200");
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 40; i++) {
            bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThat(read(bomb.toString()).error().message()).contains("aliases expand");
    }

    @Test
    void aLongStreamKeepsItsOrderAndLines() {
        String stream = IntStream.range(0, 30_000)
                .mapToObj(i -> "---\nindex: " + i + "\n")
                .collect(Collectors.joining());

        Documents documents = Documents.read("long", (stream + "---\na: [\n---\n" + stream).getBytes(UTF_8));

        assertThat(documents.nodes())
                .extracting(node -> ((Mapping) node).number("index").value() * 2
                        + 2
                        - node.at().position().line())
                .hasSize(30_000)
                .containsOnly(0L);
        assertThat(documents.error().at().line()).isEqualTo(60_003);
    }
}
