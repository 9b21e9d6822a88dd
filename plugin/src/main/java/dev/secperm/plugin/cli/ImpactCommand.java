package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.fix.ProvedHelp;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.Progress;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.plugin.live.Inventory;
import dev.secperm.plugin.live.Targets;
import dev.secperm.report.ImpactReport;
import dev.secperm.report.Report;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.usecase.Impact;
import dev.secperm.usecase.Input;
import dev.secperm.workload.Pods;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kubectl secperm impact}. */
@Command(
        name = "impact",
        description = "Show what a change would refuse, break or cure, before it is applied.",
        customSynopsis = {
            "kubectl secperm impact -f CHANGE (--given FILE|DIR... | --live [-n NAMESPACE | -A]) [flags]",
            "       kubectl secperm impact --to-version 1.N (--given FILE|DIR... | --live [-n NAMESPACE | -A]) [flags]",
            ""
        },
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "The objects in -f are laid over what exists. Nothing is written.",
            "",
            "Examples:",
            "  kubectl secperm impact -f new-policy.yaml --live -A",
            "  kubectl secperm impact -f namespace-restricted.yaml --given cluster.yaml --given manifests/ -R",
            "  kubectl secperm impact --to-version 1.37 --live -A",
            "",
            "Exit codes: 0 nothing new at --fail-on, 1 something is, 2 bad usage or input, 3 no answer from the cluster."
        })
final class ImpactCommand implements Action {
    @Mixin
    InputFlags input = new InputFlags();

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "With --live: judge the workloads of every namespace.")
    boolean allNamespaces;

    @Option(names = "--to-version", paramLabel = "1.N", description = "The change moves the cluster to this release.")
    @Nullable
    String toVersion;

    @Mixin
    OutputFlags output = new OutputFlags();

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    /** The command that asks for the impact of what another command was given. */
    static String line(InputFlags input, ConnectionFlags connection) {
        return ShellWords.line(Stream.of(
                        List.of("kubectl", "secperm", "impact"),
                        flagged("-f", input.files),
                        input.context(),
                        input.live
                                ? List.of("-A")
                                : input.given.isEmpty() ? List.of("--live", "-A") : List.<String>of(),
                        connection.choice())
                .flatMap(List::stream)
                .filter(word -> !word.equals(ProvedHelp.DRY_RUN))
                .toList());
    }

    @Override
    public ExitCode run(Host host) {
        KubernetesVersion version = toVersion == null ? null : KubernetesVersion.parse(toVersion);
        if (toVersion != null && version == null) {
            throw Failure.usage("--to-version takes a version such as 1.37");
        } else if (version == null && !input.any()) {
            throw Failure.usage("say what changes, as in `kubectl secperm impact -f policy.yaml --live -A`");
        } else if (!input.live && (input.given.isEmpty() || allNamespaces)) {
            throw Failure.usage(
                    allNamespaces
                            ? "-A is for a cluster, so it needs --live"
                            : "say what exists, with --live or --given");
        }
        try (Workspace workspace = Workspace.ofApply(input, connection, host)) {
            Input read = workspace.input();
            // Half of a change must not pass for the whole.
            if (!read.errors().isEmpty()) {
                return output.verdict.exit(Report.EMPTY.withEarlierErrors(read.errors()), host);
            }
            ImpactReport impact = new Impact(workspace.runner(), existing(workspace, host), read.subjects(), version)
                    .study(output.verdict.ignored(), this::fixCommand);
            workspace.settle();
            if (impact.after().workloads().isEmpty()) {
                host.tell(
                        "note",
                        "there is no workload to judge"
                                + (input.live
                                        ? allNamespaces ? "" : "; -A looks in every namespace"
                                        : " in --given, and a snapshot holds none"));
            }
            return output.show(impact, host);
        }
    }

    /** Without -A or -n, the namespaces that the change names are looked at beside the current one. */
    private List<Resource> existing(Workspace workspace, Host host) {
        Input read = workspace.input();
        Stream<String> named = read.subjects().stream()
                .filter(object -> !workspace.namespaceStated() || Pods.areRunBy(object))
                .map(object -> object.kind() == Kind.NAMESPACE
                        ? object.ref().name()
                        : object.ref().namespace())
                .filter(name -> !name.isEmpty() && ApiPath.canName(name));
        List<String> namespaces = !input.live
                ? List.of()
                : allNamespaces
                        ? List.of("")
                        : Stream.concat(Stream.of(read.namespace()), named)
                                .distinct()
                                .toList();
        Set<ObjectRef> given = Set.copyOf(Lists.map(read.given(), Resource::ref));
        try (Progress progress = new Progress(host)) {
            return Lists.join(
                    read.given(),
                    namespaces.stream()
                            .flatMap(namespace -> new Inventory(
                                            workspace.api(), workspace.live().discovery())
                                    .in(namespace, progress).stream())
                            .filter(object -> !given.contains(object.ref()))
                            .toList());
        }
    }

    /** {@code fix} gets the change as context. It cannot if that was rendered or piped. */
    private String fixCommand(Resource object) {
        if (input.renders() || Lists.join(input.files, input.given).contains("-")) {
            return "";
        }
        String file = object.file();
        boolean inChange = Lists.any(
                input.files,
                given -> Path.of(file).normalize().startsWith(Path.of(given).normalize()));
        List<String> target = file.isEmpty()
                ? Lists.join(
                        List.of(Targets.wordFor(object), "-n", object.ref().namespace()),
                        flagged("--given", input.files))
                : Lists.join(
                        flagged("-f", inChange ? input.files : Lists.join(List.of(file), input.files)),
                        connection.namespaceOr("").isEmpty() ? List.of() : List.of("-n", connection.namespaceOr("")));
        return ShellWords.line(Stream.of(
                        List.of("kubectl", "secperm", "fix"),
                        target,
                        input.context(),
                        flagged(
                                "--kubernetes-version",
                                Stream.ofNullable(toVersion).toList()),
                        connection.choice())
                .flatMap(List::stream)
                .toList());
    }

    private static List<String> flagged(String flag, List<String> values) {
        return values.stream().flatMap(value -> Stream.of(flag, value)).toList();
    }
}
