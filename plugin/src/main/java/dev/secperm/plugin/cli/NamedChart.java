package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Position;
import dev.secperm.plugin.host.Host;
import dev.secperm.source.Disk;
import dev.secperm.source.Draft;
import dev.secperm.source.RenderException;
import dev.secperm.source.Source;
import dev.secperm.source.helm.Chart;
import dev.secperm.source.helm.Install;
import dev.secperm.source.helm.Release;
import dev.secperm.source.helm.ValuesLayer;
import dev.secperm.source.kustomize.Trust;
import dev.secperm.source.text.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The chart that {@code --chart} names, with the values files of {@code --values}. */
final class NamedChart {
    private static final String NEW_FILE = "secperm-values";

    private final ChartFlags flags;
    private final String name;
    private final Renderers renderers;
    private final Host host;
    private final String spareFile;

    NamedChart(ChartFlags flags, String name, Renderers renderers, Host host) {
        this.flags = flags;
        this.name = name;
        this.renderers = renderers;
        this.host = host;
        // A file in the chart's own folder would become part of the chart.
        this.spareFile =
                Draft.of(renderers.disk).freeName(inChart(".") ? Disk.below(name, "../" + NEW_FILE) : NEW_FILE);
    }

    Source in(Draft draft, String namespace, boolean namespaceStated) {
        Chart chart = renderers.charts.given(name, Objects.toString(flags.version, ""));
        List<ValuesLayer> layers = new ArrayList<>();
        boolean editable = false;
        for (int i = 0; i < flags.values.size(); i++) {
            SourceFile file = read(flags.values.get(i), draft);
            editable = i == flags.values.size() - 1 && isEditable(file);
            layers.addAll(ValuesLayer.of(file, editable ? ValuesLayer.Role.EDITABLE : ValuesLayer.Role.FIXED));
        }
        if (!editable) {
            layers.addAll(ValuesLayer.of(
                    Objects.requireNonNullElse(draft.file(spareFile), SourceFile.of(spareFile, "")),
                    ValuesLayer.Role.EDITABLE));
        }
        Install install = new Install(
                "helm " + Trust.address(name),
                standIn(chart),
                Objects.requireNonNullElse(flags.release, "release-name"),
                namespace,
                namespaceStated,
                renderers.helmFlags(),
                Lists.map(flags.overrides, override -> "--set=" + override),
                new Source.Detour(
                        "no value of chart " + chart.name() + " can make this change"
                                + (flags.overrides.isEmpty() ? "" : ", unless it is one that --set overrides")
                                + ". Install it with `--post-renderer secperm --post-renderer-args --unsafe`, or patch it as -o patch prints",
                        false));
        return new Release(
                renderers.helm,
                chart,
                install,
                layers,
                Set.copyOf(Lists.map(Lists.plus(flags.values, spareFile), Disk::clean)));
    }

    /** The file that a fix makes if there is none to edit. */
    String spareFile() {
        return spareFile;
    }

    private SourceFile read(String file, Draft draft) {
        if (file.equals("-")) {
            return SourceFile.of("<stdin>", renderers.standardInput.get());
        }
        SourceFile read = draft.file(file);
        if (read == null) {
            throw new RenderException("cannot read " + Trust.address(file) + ": no such file");
        } else if (read.encrypted()) {
            throw new RenderException(
                    file + " is encrypted with SOPS; give it decrypted, as in --values <(sops -d " + file + ")");
        }
        return read;
    }

    private boolean isEditable(SourceFile file) {
        Path path = host.path(file.name());
        return Files.isRegularFile(path) && !(inChart(file.name()) && path.endsWith("values.yaml"));
    }

    private boolean inChart(String file) {
        return renderers.disk.isFolder(name) && renderers.disk.within(name, file);
    }

    private @Nullable Position standIn(Chart chart) {
        List<String> files = Lists.filter(flags.values, file -> Files.isRegularFile(host.path(file)));
        return !files.isEmpty()
                ? new Position(files.get(files.size() - 1), 1, 1)
                : chart.shown().startsWith("<") ? null : new Position(Disk.below(chart.shown(), "Chart.yaml"), 1, 1);
    }
}
