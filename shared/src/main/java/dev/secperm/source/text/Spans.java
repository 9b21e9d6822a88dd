package dev.secperm.source.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.secperm.manifest.KubectlYaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;

/** Finds the spans of a text that has been read without error: one for each document. */
final class Spans {

    private final String text;
    private final Iterator<Event> events;
    private int codePoint;
    private int offset;

    private Spans(String text) {
        this.text = text;
        this.events = KubectlYaml.parser(text);
    }

    static List<Span> ofYaml(String text) {
        Spans reader = new Spans(text);
        List<Span> documents = new ArrayList<>();
        while (reader.events.hasNext()) {
            if (reader.events.next().getEventId() == Event.ID.DocumentStart) {
                documents.add(reader.span(reader.events.next()));
            }
        }
        return documents;
    }

    static List<Span> ofJson(String text) {
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            List<Span> documents = new ArrayList<>();
            while (parser.nextToken() != null) {
                documents.add(span(parser, text));
            }
            return documents;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Span span(JsonParser parser, String text) throws IOException {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        JsonToken token = parser.currentToken();
        if (!token.isStructStart()) {
            String value = parser.getText();
            int end = token == JsonToken.VALUE_STRING
                    ? (int) parser.currentLocation().getCharOffset()
                    : token == JsonToken.FIELD_NAME
                            ? text.indexOf('"', start + 1 + value.length()) + 1
                            : start + value.length();
            return new Span(Span.Shape.SCALAR, true, start, end, List.of(), value);
        }
        List<Span> parts = new ArrayList<>();
        while (!parser.nextToken().isStructEnd()) {
            parts.add(span(parser, text));
        }
        return new Span(
                token == JsonToken.START_OBJECT ? Span.Shape.MAPPING : Span.Shape.LIST,
                true,
                start,
                (int) parser.currentTokenLocation().getCharOffset() + 1,
                parts,
                "");
    }

    private Span span(Event event) {
        int start = offset(event.getStartMark());
        if (!(event instanceof CollectionStartEvent collection)) {
            return new Span(
                    event instanceof ScalarEvent ? Span.Shape.SCALAR : Span.Shape.ALIAS,
                    true,
                    start,
                    offset(event.getEndMark()),
                    List.of(),
                    event instanceof ScalarEvent scalar ? KubectlYaml.text(scalar) : "");
        }
        List<Span> parts = new ArrayList<>();
        Event next = events.next();
        while (next.getEventId() != Event.ID.MappingEnd && next.getEventId() != Event.ID.SequenceEnd) {
            parts.add(span(next));
            next = events.next();
        }
        int end = collection.isFlow()
                ? offset(next.getEndMark())
                : parts.get(parts.size() - 1).end();
        return new Span(
                event.getEventId() == Event.ID.MappingStart ? Span.Shape.MAPPING : Span.Shape.LIST,
                collection.isFlow(),
                start,
                end,
                parts,
                "");
    }

    /** The parser counts code points, and a string counts UTF-16 units. */
    private int offset(Optional<Mark> mark) {
        int index = mark.orElseThrow().getIndex();
        offset = text.offsetByCodePoints(offset, index - codePoint);
        codePoint = index;
        return offset;
    }
}
