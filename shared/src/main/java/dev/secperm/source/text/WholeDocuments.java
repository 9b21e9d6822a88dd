package dev.secperm.source.text;

import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.YamlWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Adds and moves whole documents of a file. */
public record WholeDocuments(SourceFile file) {

    /** The file with new objects at its end. */
    public SourceFile plus(List<Mapping> objects) {
        String more = file.json()
                ? objects.stream().map(object -> JsonWriter.text(object) + "\n").collect(Collectors.joining())
                : (file.text().isEmpty() ? "" : "---\n") + YamlWriter.documents(objects);
        return objects.isEmpty() ? file : file.withText(finished(file.text()) + more.replace("\n", file.newline()));
    }

    /** The file with all of its objects in this order. A document takes its comments along; the items of a list are rewritten. */
    public SourceFile inOrder(List<Mapping> objects) {
        List<Position> wanted = objects.stream()
                .map(object -> Objects.requireNonNull(Provenance.positionOf(object.at())))
                .toList();
        List<Position> slots = wanted.stream()
                .sorted(Comparator.comparingInt(Position::line).thenComparingInt(Position::column))
                .toList();
        if (file.json()
                || file.documents().stream()
                        .anyMatch(document -> document instanceof Mapping mapping && mapping.has("items"))) {
            return file.with(
                    IntStream.range(0, slots.size()).boxed().collect(Collectors.toMap(slots::get, objects::get)));
        }
        TreeMap<Integer, String> documents = new TreeMap<>();
        int line = 1;
        for (String document : file.text().split("(?m)^(?=---(\\s|$))", -1)) {
            documents.put(line, document);
            line += (int) document.lines().count();
        }
        Map<Integer, String> moved = new TreeMap<>(documents);
        for (int i = 0; i < slots.size(); i++) {
            int slot = Objects.requireNonNull(documents.floorKey(slots.get(i).line()));
            String document = finished(Objects.requireNonNull(
                                    documents.floorEntry(wanted.get(i).line()))
                            .getValue())
                    .replaceFirst("^---\\r?\\n", "");
            boolean marked =
                    Objects.requireNonNull(documents.get(slot)).startsWith("---") && !document.startsWith("---");
            moved.put(slot, (marked ? "---" + file.newline() : "") + document);
        }
        return file.withText(String.join("", moved.values()));
    }

    private String finished(String lines) {
        return lines.isEmpty() || lines.endsWith("\n") ? lines : lines + file.newline();
    }
}
