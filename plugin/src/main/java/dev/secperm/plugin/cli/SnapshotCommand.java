package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.live.Targets;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.usecase.SaveImages;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kubectl secperm snapshot}. */
@Command(
        name = "snapshot",
        description = "Print a cluster's policies, bindings, storage and key names, for --given.",
        customSynopsis = {
            "kubectl secperm snapshot [-n NAMESPACE | -A] [flags]",
            "       kubectl secperm snapshot (--pull | --images PATH) -f FILE|DIR|- [flags]",
            ""
        },
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "Only the fields that secperm reads are kept. Secrets and ConfigMaps are cut down to their key names.",
            "With --pull or --images, it adds what the workloads need to know of their images.",
            "",
            "Examples:",
            "  kubectl secperm snapshot -n db > cluster.yaml",
            "  kubectl secperm snapshot --pull -f app.yaml > images.yaml",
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

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "Save only the images of these manifests, and read no cluster. Repeatable.")
    List<String> files = new ArrayList<>();

    @Option(
            names = {"-R", "--recursive"},
            description = "Read folders within folders too.")
    boolean recursive;

    @Mixin
    ImageFlags images = new ImageFlags();

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        boolean withImages = images.settings(host).any();
        if (!files.isEmpty() && (!withImages || allNamespaces)) {
            throw Failure.usage(
                    withImages ? "-A is for a cluster, not for -f" : "-f saves images, so it needs --pull or --images");
        }
        ManifestText.yaml(
                Lists.join(files.isEmpty() ? context(host) : List.of(), withImages ? imageFacts(host) : List.of()),
                host.out());
        return ExitCode.CLEAN;
    }

    private List<Mapping> imageFacts(Host host) {
        InputFlags input = new InputFlags();
        input.files = files;
        input.recursive = recursive;
        input.images = images;
        input.mayFollow = true;
        Targets targets =
                files.isEmpty() ? Targets.parse(List.of("deploy,sts,ds,cronjob,job,pod"), null, allNamespaces) : null;
        try (Workspace workspace = new Workspace(input, targets, connection, false, host)) {
            if (targets == null && !workspace.input().errors().isEmpty()) {
                throw Failure.usage(workspace.input().errors().get(0).toString());
            }
            SaveImages.Saved saved = new SaveImages(workspace.withImagesRead().runner()).of(workspace.subjects());
            workspace.settle();
            if (targets == null && saved.manifests().isEmpty()) {
                throw Failure.usage("no image was read, so there is nothing to save");
            }
            saved.weakened()
                    .forEach(
                            workload -> host.tell(
                                    "note",
                                    workload.display()
                                            + " gets other findings from the snapshot than from its images, since words that could be credentials are left out"));
            return saved.manifests();
        }
    }

    private List<Mapping> context(Host host) {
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
            List<String> withheld = saved.get(0).mapping("spec").texts("withheld");
            if (!withheld.isEmpty()) {
                host.tell("note", "these could not be read, and will count as unknown: " + String.join(", ", withheld));
            }
            return saved;
        }
    }
}
