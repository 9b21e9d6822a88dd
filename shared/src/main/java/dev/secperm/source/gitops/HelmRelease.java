package dev.secperm.source.gitops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Disk;
import dev.secperm.source.Document;
import dev.secperm.source.RenderException;
import dev.secperm.source.Source;
import dev.secperm.source.Transformed;
import dev.secperm.source.helm.Chart;
import dev.secperm.source.helm.Install;
import dev.secperm.source.helm.Release;
import dev.secperm.source.helm.Values;
import dev.secperm.source.helm.ValuesLayer;
import dev.secperm.source.text.SourceFile;
import dev.secperm.workload.UnixPaths;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What helm-controller installs. A fix goes into {@code spec.values}. */
record HelmRelease(Declaration declared) {
    private static final int LONGEST_NAME = 53;

    static boolean is(Resource object) {
        return object.ref().kind().equals("HelmRelease") && object.apiVersion().startsWith("helm.toolkit.fluxcd.io/");
    }

    Source source() {
        Resource object = declared.object();
        Mapping spec = object.spec();
        Mapping wanted = wantedChart(spec);
        Resource origin = declared.find(wanted.mapping("sourceRef").text("kind", ""), wanted.mapping("sourceRef"));
        boolean inRepository = List.of("GitRepository", "Bucket", "ExternalArtifact")
                .contains(wanted.mapping("sourceRef").text("kind", ""));
        String folder = inRepository ? chartFolder(wanted) : null;
        Chart chart =
                folder != null ? declared.tools().charts().at(folder, declared.trust()) : published(wanted, origin);
        List<ValuesLayer> layers = new ArrayList<>(valuesFiles(wanted, chart, folder != null));
        layers.addAll(ownValues(spec));
        Install install = new Install(
                declared.label(),
                declared.position(),
                releaseName(spec),
                spec.name("targetNamespace", object.ref().namespace()),
                spec.has("targetNamespace") || !object.namespaceAssumed(),
                declared.helmFlags(chart),
                List.of(),
                new Source.Detour(
                        "no value of chart " + chart.name()
                                + " can make this change; add this patch to spec.postRenderers[].kustomize.patches of "
                                + object.ref().display(),
                        true));
        Source source = new Release(
                declared.tools().helm(),
                chart,
                install,
                layers,
                folder == null ? Set.of() : Set.of(Disk.below(folder, "Chart.yaml")));
        for (Mapping renderer : spec.mappings("postRenderers")) {
            source = new Transformed(
                    source, new PostRenderer(declared.tools().kustomize(), renderer.mapping("kustomize"), install));
        }
        return source;
    }

    /** The chart in the form of {@code spec.chart.spec}. A {@code chartRef} is converted to that form. */
    private Mapping wantedChart(Mapping spec) {
        Mapping reference = spec.mapping("chartRef");
        if (!"HelmChart".equals(reference.text("kind"))) {
            return spec.has("chartRef")
                    ? Nodes.mapping("sourceRef", reference)
                    : spec.mapping("chart").mapping("spec");
        }
        Resource chart = declared.find("HelmChart", reference);
        if (chart == null) {
            throw new RenderException("HelmChart " + reference.text("name", "") + " is not in the repository");
        }
        return Pointer.of("sourceRef", "namespace")
                .set(chart.spec(), Nodes.of(chart.ref().namespace()));
    }

    /** Null if the chart lies in another repository, so that only {@code --charts} can have it. */
    private @Nullable String chartFolder(Mapping wanted) {
        try {
            return new FluxSources(declared).folder(wanted.mapping("sourceRef"), wanted.text("chart", "."));
        } catch (RenderException e) {
            try {
                published(wanted, null);
                return null;
            } catch (RenderException absent) {
                throw e;
            }
        }
    }

    private Chart published(Mapping wanted, @Nullable Resource origin) {
        Mapping source = origin == null ? Mapping.EMPTY : origin.spec();
        String address = source.text("url", "");
        Charts charts = declared.tools().charts();
        if (!"OCIRepository".equals(wanted.mapping("sourceRef").text("kind"))) {
            return charts.named(
                    origin == null || origin.ref().kind().equals("HelmRepository") ? address : "",
                    UnixPaths.name(UnixPaths.absolute(wanted.text("chart", ""))),
                    wanted.has("version") ? Nodes.display(wanted.get("version")) : "");
        } else if (origin == null) {
            throw new RenderException(
                    "OCIRepository " + wanted.mapping("sourceRef").text("name", "") + " is not in the repository");
        }
        Node version = Objects.requireNonNullElse(
                source.mapping("ref").get(source.mapping("ref").has("semver") ? "semver" : "tag"), Nodes.of(""));
        int slash = Math.max(0, address.lastIndexOf('/'));
        return charts.named(
                address.substring(0, slash),
                address.substring(slash).replace("/", ""),
                Nodes.display(version).replaceFirst("^latest$", ""));
    }

    private List<ValuesLayer> valuesFiles(Mapping wanted, Chart chart, boolean inRepository) {
        List<ValuesLayer> layers = new ArrayList<>();
        for (String path : wanted.texts("valuesFiles")) {
            SourceFile file = inRepository ? declared.file(declared.checkout().root(), path) : chart.file(path);
            if (file != null) {
                layers.addAll(ValuesLayer.of(file, ValuesLayer.Role.FIXED));
            } else if (!wanted.isTrue("ignoreMissingValuesFiles")) {
                throw new RenderException("its values file " + path + " does not exist");
            }
        }
        return layers;
    }

    /** {@code spec.values} outranks the entries of {@code valuesFrom}, except those that have a {@code targetPath}. */
    private List<ValuesLayer> ownValues(Mapping spec) {
        List<ValuesLayer> below = new ArrayList<>();
        List<ValuesLayer> above = new ArrayList<>();
        ValuesLayer inline = ValuesLayer.of(
                "spec.values", declared.document().part(Pointer.of("spec", "values")), ValuesLayer.Role.EDITABLE);
        for (Mapping reference : spec.mappings("valuesFrom")) {
            (overrides(reference.text("targetPath", ""), spec.mapping("values")) ? above : below)
                    .addAll(valuesFrom(reference, Lists.join(Lists.plus(below, inline), above)));
        }
        return Lists.join(Lists.plus(below, inline), above);
    }

    /** Whether the inline values have the key, or the list that it leads into. */
    private static boolean overrides(String targetPath, Mapping inline) {
        return !targetPath.isEmpty()
                && Values.key(targetPath.split("(?<!\\\\)\\[", 2)[0]).in(inline) != null;
    }

    /** A single unknown value becomes a placeholder. A whole unknown values file is an error, since it could change anything. */
    private List<ValuesLayer> valuesFrom(Mapping reference, List<ValuesLayer> earlier) {
        String name = reference.text("kind", "") + " " + reference.text("name", "");
        Resource holder = declared.find(reference.text("kind", ""), reference);
        Node.Text text =
                holder == null ? null : Declaration.entries(holder).get(reference.text("valuesKey", "values.yaml"));
        boolean known = text != null && !text.value().startsWith("ENC[");
        ValuesLayer.Role role =
                known && "Secret".equals(reference.text("kind")) ? ValuesLayer.Role.SECRET : ValuesLayer.Role.FIXED;
        if (text == null && reference.isTrue("optional")) {
            return List.of();
        } else if (reference.has("targetPath")) {
            Node value = text != null && known ? Nodes.plain(text.value(), text.at()) : Nodes.of("${UNKNOWN}");
            String key = reference.text("targetPath", "");
            return List.of(ValuesLayer.of(name, Document.fixed(Values.at(key, value, earlier)), role)
                    .pinning(
                            Values.key(key),
                            name + " sets " + key
                                    + " through a targetPath, which outranks spec.values; make the change in its key "
                                    + reference.text("valuesKey", "values.yaml")));
        } else if (text == null || !known) {
            throw new RenderException(
                    "its values in " + name + (text == null ? " are not in the repository" : " are encrypted"));
        }
        return Lists.map(Document.fixed(text).embedded(), document -> ValuesLayer.of(name, document, role));
    }

    /** Flux ends a name that is too long for Helm with its hash. */
    private String releaseName(Mapping spec) {
        String name = spec.name(
                "releaseName",
                (spec.has("targetNamespace") ? spec.name("targetNamespace", "") + "-" : "")
                        + declared.object().ref().name());
        try {
            return name.length() <= LONGEST_NAME
                    ? name
                    : name.substring(0, 40) + "-"
                            + HexFormat.of()
                                    .formatHex(
                                            MessageDigest.getInstance("SHA-256").digest(name.getBytes(UTF_8)), 0, 6);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
