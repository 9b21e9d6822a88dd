package dev.secperm.manifest;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

/** Writes a tree as YAML that kubectl, and parsers of YAML 1.1 and 1.2, all read alike. */
public final class YamlWriter {
    private static final DumpSettings SETTINGS = DumpSettings.builder()
            .setSplitLines(false)
            .setMaxSimpleKeyLength(1024)
            .build();
    /** Whatever could be a number, a date or a merge key to some parser. Quantities such as 5Gi cannot. */
    private static final Pattern AMBIGUOUS =
            Pattern.compile("[-+]?[.0-9][-+.0-9_:a-fA-FxXoOTtZ ]*|[-+]?\\.(?i:inf|nan)|<<|=");

    private final List<Event> events = new ArrayList<>();
    private final FlowStyle style;

    private YamlWriter(FlowStyle style) {
        this.style = style;
    }

    public static String block(Node node) {
        return new YamlWriter(FlowStyle.BLOCK).text(node);
    }

    /** On one line, with no line end. It is valid inside a flow collection too. */
    public static String flow(Node node) {
        String inList =
                new YamlWriter(FlowStyle.FLOW).text(Nodes.of(List.of(node))).strip();
        return inList.substring(1, inList.length() - 1);
    }

    public static String documents(List<? extends Node> nodes) {
        return nodes.stream().map(YamlWriter::block).collect(Collectors.joining("---\n"));
    }

    private String text(Node node) {
        events.add(new StreamStartEvent());
        events.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
        add(node);
        events.add(new DocumentEndEvent(false));
        events.add(new StreamEndEvent());
        return new Present(SETTINGS).emitToString(events.iterator());
    }

    private void add(Node node) {
        if (node instanceof Mapping mapping) {
            events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, style));
            mapping.fields().forEach((name, value) -> {
                addText(name);
                add(value);
            });
            events.add(new MappingEndEvent());
        } else if (node instanceof Node.Sequence list) {
            events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, style));
            list.items().forEach(this::add);
            events.add(new SequenceEndEvent());
        } else if (node instanceof Node.Text text) {
            addText(text.value());
        } else {
            addScalar(Nodes.display(node), ScalarStyle.PLAIN);
        }
    }

    private void addText(String text) {
        if (text.contains("\n")) {
            // A block that ends in blank lines would need an end-of-document marker after it.
            addScalar(
                    text,
                    style == FlowStyle.BLOCK && !text.endsWith("\n\n") && !text.isBlank()
                            ? ScalarStyle.LITERAL
                            : ScalarStyle.DOUBLE_QUOTED);
        } else {
            boolean plain = Scalars.resolve(text, null) instanceof Node.Text
                    && !AMBIGUOUS.matcher(text).matches();
            addScalar(text, plain ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED);
        }
    }

    private void addScalar(String text, ScalarStyle scalarStyle) {
        events.add(
                new ScalarEvent(Optional.empty(), Optional.empty(), new ImplicitTuple(true, true), text, scalarStyle));
    }
}
