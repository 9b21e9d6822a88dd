package dev.secperm.plugin.cli;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.SavedSnapshot;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kubectl secperm snapshot}. */
@Command(
        name = "snapshot",
        description = "Print a cluster's policies, bindings, storage and key names, for --given.",
        customSynopsis = {"kubectl secperm snapshot [-n NAMESPACE | -A] [flags]", ""},
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "Only the fields that secperm reads are kept. Secrets and ConfigMaps are cut down to their key names.",
            "",
            "Examples:",
            "  kubectl secperm snapshot -n db > cluster.yaml",
            "  kubectl secperm explain -f app.yaml -n db --given cluster.yaml"
        })
final class SnapshotCommand implements Action {
    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Save every namespace.")
    boolean allNamespaces;

    @Option(
            names = "--config-map-values",
            description =
                    "Keep the values of ConfigMaps, so that their scripts and settings count. They may hold credentials.")
    boolean configMapValues;

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        try (Workspace workspace = new Workspace(new InputFlags(), null, connection, true, host)) {
            String namespace = workspace.input().namespace();
            List<Mapping> saved = workspace
                    .runner()
                    .run(engine ->
                            SavedSnapshot.save(engine.snapshot(), allNamespaces ? "" : namespace, configMapValues));
            if (!allNamespaces
                    && workspace
                                    .runner()
                                    .run(engine -> engine.snapshot().find(Query.one(Kind.NAMESPACE, "", namespace)))
                            instanceof Lookup.Absent) {
                throw Failure.usage("namespace " + namespace + " does not exist");
            }
            ManifestText.yaml(saved, host.out());
            List<String> withheld = saved.get(0).mapping("spec").texts("withheld");
            if (!withheld.isEmpty()) {
                host.tell("note", "these could not be read, and will count as unknown: " + String.join(", ", withheld));
            }
            return ExitCode.CLEAN;
        }
    }
}
