package dev.secperm.source.gitops;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Disk;
import dev.secperm.source.Document;
import dev.secperm.source.RenderException;
import dev.secperm.source.Source;
import dev.secperm.source.helm.Chart;
import dev.secperm.source.helm.Install;
import dev.secperm.source.helm.Release;
import dev.secperm.source.helm.ValuesLayer;
import dev.secperm.source.kustomize.Trust;
import dev.secperm.source.text.SourceFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A source of an Application that is a chart. A fix goes into the values that the Application has, or into its last values file.
 *
 * @param folder the chart's, if the repository holds it
 */
record ArgoChart(
        Declaration declared,
        Pointer path,
        Chart chart,
        @Nullable String folder) {
    Source source(String label, String destination) {
        Mapping helm = path.mappingIn(declared.object().body()).mapping("helm");
        if (helm.has("fileParameters")) {
            throw new RenderException("it has fileParameters, which secperm does not read");
        }
        List<SourceFile> files = helm.texts("valueFiles").stream()
                .map(name -> valuesFile(name, helm.isTrue("ignoreMissingValueFiles")))
                .filter(Objects::nonNull)
                .toList();
        String namespace = helm.text("namespace", destination);
        Install install = new Install(
                label,
                declared.position(),
                helm.text("releaseName", declared.object().ref().name()),
                namespace.isEmpty() ? "default" : namespace,
                !namespace.isEmpty(),
                flags(helm),
                Lists.map(helm.mappings("parameters"), ArgoChart::override),
                new Source.Detour(
                        "no value of chart " + chart.name()
                                + " can make this change; put a kustomization around the chart, with this patch",
                        true));
        Set<String> read = new HashSet<>(Lists.map(files, SourceFile::name));
        read.addAll(folder == null ? Set.of() : Set.of(Disk.below(folder, "Chart.yaml")));
        return new Release(declared.tools().helm(), chart, install, layers(files, helm), read);
    }

    /** Argo CD ignores {@code values} if there is a {@code valuesObject}. */
    private List<ValuesLayer> layers(List<SourceFile> files, Mapping helm) {
        boolean text = !helm.has("valuesObject") && !helm.text("values", "").isBlank();
        Document field = declared.document().part(path.child("helm").child(text ? "values" : "valuesObject"));
        boolean inline = text || helm.has("valuesObject");
        List<ValuesLayer> layers = new ArrayList<>();
        for (SourceFile file : files) {
            boolean ofChart = folder == null ? file.name().startsWith(chart.shown()) : Disk.holds(folder, file.name());
            boolean last = file == files.get(files.size() - 1);
            layers.addAll(ValuesLayer.of(
                    file, last && !ofChart && !inline ? ValuesLayer.Role.EDITABLE : ValuesLayer.Role.FIXED));
        }
        layers.add(ValuesLayer.of(
                "the Application's values",
                text ? field.embedded().get(0) : field,
                inline ? ValuesLayer.Role.EDITABLE : ValuesLayer.Role.SPARE));
        return layers;
    }

    private @Nullable SourceFile valuesFile(String name, boolean optional) {
        Matcher other = Pattern.compile("\\$([\\w-]+)/(.*)").matcher(name);
        SourceFile file;
        if (other.matches()) {
            file = declared.file(rootOf(other.group(1)), other.group(2));
        } else if (folder == null) {
            file = chart.file(name);
        } else {
            file = name.startsWith("/")
                    ? declared.file(declared.checkout().root(), "." + name)
                    : declared.file(folder, name);
        }
        if (file == null && !optional) {
            throw new RenderException("its values file " + Trust.address(name) + " does not exist");
        }
        return file;
    }

    private String rootOf(String reference) {
        Mapping source = Application.sources(declared.object()).stream()
                .map(each -> each.mappingIn(declared.object().body()))
                .filter(each -> reference.equals(each.text("ref")))
                .findFirst()
                .orElseThrow(() -> new RenderException("no source has the ref " + reference));
        return declared.checkout()
                .folder(source.text("repoURL", ""), ".", declared.draft().disk());
    }

    private List<String> flags(Mapping helm) {
        List<String> flags = new ArrayList<>(declared.helmFlags(chart));
        flags.addAll(
                helm.has("kubeVersion")
                        ? List.of("--kube-version=" + Nodes.display(helm.get("kubeVersion")))
                        : List.of());
        flags.addAll(Lists.map(helm.texts("apiVersions"), version -> "--api-versions=" + version));
        flags.addAll(helm.isTrue("skipSchemaValidation") ? List.of("--skip-schema-validation") : List.of());
        return flags;
    }

    /** As in Argo CD, a comma is part of the value unless that is a list in braces. */
    private static String override(Mapping parameter) {
        String value = parameter.has("value") ? Nodes.display(parameter.get("value")) : "";
        return (parameter.isTrue("forceString") ? "--set-string=" : "--set=") + parameter.text("name", "") + "="
                + (value.matches("\\{.*}") ? value : value.replaceAll("(?<!\\\\),", "\\\\,"));
    }
}
