package dev.secperm.plugin.cli;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.kubeconfig.Connections;
import dev.secperm.plugin.live.LiveContext;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.snapshot.Snapshot;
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
            "Secrets are cut down to their key names. ConfigMaps are whole, since they hold scripts and settings.",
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

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        try (ApiClient api = new ApiClient(Connections.resolve(connection, host, false))) {
            Snapshot snapshot = new Snapshot();
            LiveContext live = new LiveContext(api, snapshot);
            // Which version of a policy's API is asked for depends on the server's own.
            live.complete(snapshot::version);
            List<Mapping> saved =
                    live.complete(() -> SavedSnapshot.save(snapshot, allNamespaces ? "" : api.namespace()));
            if (!allNamespaces
                    && snapshot.find(Query.one(Kind.NAMESPACE, "", api.namespace())) instanceof Lookup.Absent) {
                throw Failure.usage("namespace " + api.namespace() + " does not exist");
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
