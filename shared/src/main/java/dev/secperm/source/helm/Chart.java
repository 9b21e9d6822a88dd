package dev.secperm.source.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Disk;
import dev.secperm.source.text.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What secperm reads of a chart. It never changes one.
 *
 * @param location the folder or archive that helm is given
 * @param shown what stands before the names of its files in a report
 * @param files by their paths in the chart, with packed subcharts unpacked
 */
public record Chart(String location, String shown, Map<String, byte[]> files) {
    private static final Pattern SUBCHART = Pattern.compile("charts/([^/]+)/Chart\\.yaml");
    private static final Pattern OUTSIDE_SCHEMA =
            Pattern.compile("\"\\$(ref|dynamicRef|recursiveRef)\"\\s*:\\s*\"[^#]|\\\\u00");

    /** A template's text, with the key below which it finds its values. */
    record Template(Pointer values, String text) {}

    public String name() {
        return Pointer.of("name").textIn(document("Chart.yaml"));
    }

    public String version() {
        return Nodes.display(document("Chart.yaml").get("version"));
    }

    /** The dependencies that it lists and does not hold. */
    public List<Mapping> missingDependencies() {
        List<String> held = Lists.map(subcharts(), Chart::name);
        return Lists.filter(
                dependencies(), dependency -> !held.contains(Pointer.of("name").textIn(dependency)));
    }

    /** Null if the chart has no such file. */
    public @Nullable SourceFile file(String path) {
        byte[] bytes = files.get(Disk.clean(path));
        return bytes == null ? null : SourceFile.of(Disk.below(shown, path), bytes);
    }

    boolean hasSchema() {
        return schemas().findAny().isPresent();
    }

    /** Helm would fetch what such a schema refers to, from the network or from any file. */
    public boolean schemaLeadsOutside() {
        return schemas().anyMatch(schema -> OUTSIDE_SCHEMA.matcher(schema).find());
    }

    /** Its own values, over those of its subcharts. */
    Mapping defaults() {
        Mapping below = Mapping.EMPTY;
        for (Chart subchart : subcharts()) {
            for (String key : keysOf(subchart)) {
                below = below.with(key, subchart.defaults());
            }
        }
        return Values.merge(below, document("values.yaml"));
    }

    /** A library's templates are called with the values of the chart that uses it. */
    List<Template> templates(Pointer values) {
        List<Template> found = new ArrayList<>();
        files.forEach((path, bytes) -> {
            if (path.startsWith("templates/")) {
                found.add(new Template(values, new String(bytes, UTF_8)));
            }
        });
        for (Chart subchart : subcharts()) {
            boolean library =
                    Pointer.of("type").textIn(subchart.document("Chart.yaml")).equals("library");
            keysOf(subchart).forEach(key -> found.addAll(subchart.templates(library ? values : values.child(key))));
        }
        return found;
    }

    private Stream<String> schemas() {
        return files.entrySet().stream()
                .filter(file -> file.getKey().endsWith("values.schema.json"))
                .map(file -> new String(file.getValue(), UTF_8));
    }

    private List<String> keysOf(Chart subchart) {
        String name = subchart.name();
        List<String> keys = dependencies().stream()
                .filter(dependency -> Pointer.of("name").textIn(dependency).equals(name))
                .map(dependency -> dependency.get("alias") instanceof Node.Text alias ? alias.value() : name)
                .toList();
        return keys.isEmpty() ? List.of(name) : keys;
    }

    private List<Mapping> dependencies() {
        return Stream.of("Chart.yaml", "requirements.yaml")
                .flatMap(file -> document(file).get("dependencies") instanceof Node.Sequence list
                        ? list.items().stream()
                        : Stream.of())
                .map(Pointer.ROOT::mappingIn)
                .toList();
    }

    private List<Chart> subcharts() {
        return files.keySet().stream()
                .map(SUBCHART::matcher)
                .filter(Matcher::matches)
                .map(match -> below("charts/" + match.group(1)))
                .toList();
    }

    private Chart below(String folder) {
        Map<String, byte[]> own = new TreeMap<>();
        files.forEach((path, bytes) -> {
            if (path.startsWith(folder + "/")) {
                own.put(path.substring(folder.length() + 1), bytes);
            }
        });
        return new Chart(
                location,
                folder.endsWith(".tgz") && !shown.startsWith("<")
                        ? "<" + shown + "/" + folder + ">"
                        : shown + "/" + folder,
                own);
    }

    /** A file that does not parse is not reported here, since helm will report it. */
    private Mapping document(String path) {
        return Documents.read(Disk.below(shown, path), files.getOrDefault(path, new byte[0])).nodes().stream()
                .map(Pointer.ROOT::mappingIn)
                .reduce(Values::merge)
                .orElse(Mapping.EMPTY);
    }
}
