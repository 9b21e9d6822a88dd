package dev.secperm.source.helm;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Position;
import dev.secperm.source.Rendering;
import dev.secperm.source.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a chart is installed, apart from its values files.
 *
 * @param label names the rendered text in reports
 * @param declaredAt the place that stands for a rendered object as a whole
 * @param flags those for the cluster's version and APIs, and the like
 * @param overrides {@code --set} and its kin, each with its value; they outrank every file
 */
public record Install(
        String label,
        @Nullable Position declaredAt,
        String release,
        String namespace,
        boolean namespaceStated,
        List<String> flags,
        List<String> overrides,
        Source.Detour detour) {
    Helm.Request request(String chart, List<String> moreFlags, List<Helm.ValuesFile> values, int attempt) {
        return new Helm.Request(
                chart, release, Lists.join(Lists.plus(flags, "--namespace=" + namespace), moreFlags), values, attempt);
    }

    public Rendering read(byte[] text) {
        return Rendering.of(new Manifests(namespace, namespaceStated).add("<" + label + ">", text));
    }
}
