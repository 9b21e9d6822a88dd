package dev.secperm.source.helm;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Resource;
import dev.secperm.source.RenderException;
import dev.secperm.workload.Confidential;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Runs helm for one chart with its values. */
record Renderer(Helm helm, Chart chart, Install install, List<ValuesLayer> layers) {
    private static final String ECHO =
            "{apiVersion: v1, kind: Values, metadata: {name: v}, values: {{ toJson .Values }}}";
    private static final int SHORTEST_SECRET = 4;

    byte[] text(int attempt) {
        return run(install.request(chart.location(), install.overrides(), files(), attempt));
    }

    /** Marks must outrank {@code --set}, so here the overrides are a file too. No schema would take the marks. */
    List<Resource> withMarks(Mapping overrides, Mapping marks) {
        List<Helm.ValuesFile> files = Lists.join(
                files(),
                Lists.map(List.of(overrides, marks), layer -> new Helm.ValuesFile("", JsonWriter.text(layer))));
        List<String> flags = chart.hasSchema() ? List.of("--skip-schema-validation") : List.of();
        return install.read(helm.template(install.request(chart.location(), flags, files, 0)))
                .objects();
    }

    /** The overrides as a layer of values. Helm says what they mean. */
    Mapping overrides() {
        if (install.overrides().isEmpty()) {
            return Mapping.EMPTY;
        }
        byte[] echo = run(install.request(helm.chartOf(ECHO), install.overrides(), files(), 0));
        Mapping all = Documents.read("", echo).nodes().stream()
                .map(Pointer.of("values")::mappingIn)
                .reduce(Mapping.EMPTY, Values::merge);
        Mapping files = layers.stream().map(ValuesLayer::values).reduce(Mapping.EMPTY, Values::merge);
        return (Mapping) Nodes.stamp(
                null, Values.override(Mapping.EMPTY, Mapping.EMPTY, files, all), new Position("<--set>", 1, 1));
    }

    private List<Helm.ValuesFile> files() {
        return Lists.map(Lists.filter(layers, layer -> !layer.text().isEmpty()), ValuesLayer::file);
    }

    private byte[] run(Helm.Request request) {
        try {
            return helm.template(request);
        } catch (RenderException e) {
            throw new RenderException(withoutValues(e.reason()));
        }
    }

    /** A template's error may quote any value that it was given. */
    private String withoutValues(String message) {
        List<String> secrets = new ArrayList<>();
        install.overrides()
                .forEach(flag -> secrets.addAll(Confidential.inAssignments(flag.substring(flag.indexOf('=') + 1))));
        layers.forEach(layer -> Nodes.walk(layer.values(), Pointer.ROOT, (key, value) -> {
            if (Nodes.isScalar(value)
                    && (layer.role() == ValuesLayer.Role.SECRET
                            || !Confidential.harmlessValue(key.steps(), Nodes.display(value)))) {
                Nodes.display(value).lines().forEach(line -> secrets.add(line.strip()));
            }
        }));
        return secrets.stream()
                .filter(secret -> secret.length() >= SHORTEST_SECRET
                        && !secret.matches("true|false|null")
                        && !chart.name().contains(secret))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(
                        message,
                        (text, secret) ->
                                text.replaceAll("(?<![\\w./-])" + Pattern.quote(secret) + "(?![\\w/])", "(not shown)"));
    }
}
