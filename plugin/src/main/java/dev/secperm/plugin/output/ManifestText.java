package dev.secperm.plugin.output;

import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.YamlWriter;
import java.io.PrintWriter;
import java.util.List;

/** Prints objects as kubectl takes them back. */
public final class ManifestText {
    private ManifestText() {}

    public static void yaml(List<Mapping> objects, PrintWriter out) {
        out.write(YamlWriter.documents(objects));
    }

    public static void json(List<Mapping> objects, PrintWriter out) {
        StructuredReport.json(
                generator -> JsonWriter.write(
                        Nodes.mapping("apiVersion", "v1", "kind", "List", "items", objects), generator),
                out);
    }
}
