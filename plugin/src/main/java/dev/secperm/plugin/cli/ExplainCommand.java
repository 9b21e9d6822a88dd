package dev.secperm.plugin.cli;

import dev.secperm.manifest.InputError;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.ConnectionFlags;
import dev.secperm.report.Report;
import dev.secperm.workload.Container;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code kubectl secperm explain}. */
@Command(
        name = "explain",
        description = "Show what mode and owner a pod's files get, why, and what will fail.",
        customSynopsis = {
            "kubectl secperm explain (TYPE NAME... | TYPE/NAME... | TYPE [-l SELECTOR] [-A]) [flags]",
            "       kubectl secperm explain -f FILE|DIR|- [--given FILE|DIR]... [--live] [flags]",
            ""
        },
        sortOptions = false,
        optionListHeading = "%nFlags:%n",
        footer = {
            "",
            "kubectl's other connection flags, such as --token, --server and --as-group, work too.",
            "",
            "Examples:",
            "  kubectl secperm explain pod mongo-0 -n db",
            "  kubectl secperm explain sts/mongo --path /etc/mongo/keyfile",
            "  kubectl secperm explain pod mongo-0 --observe",
            "  helm template CHART | kubectl secperm explain -f - --fail-on warning",
            "",
            "Exit codes: 0 nothing at --fail-on, 1 findings, 2 bad usage or input, 3 no answer from the cluster."
        })
final class ExplainCommand implements Action {
    @Mixin
    ExplainFlags flags = new ExplainFlags();

    @Mixin
    OutputFlags output = new OutputFlags();

    @Mixin
    ConnectionFlags connection = new ConnectionFlags();

    @Override
    public ExitCode run(Host host) {
        flags.validate();
        Explanation explanation = new Explanation(flags, host);
        Report report = flags.usesCluster()
                ? explanation.live(connection)
                : explanation.offline(connection.namespaceOr("default"));
        Report narrowed = report.narrow(flags.container, flags.cleanPath());
        if (narrowed.workloads().isEmpty() && !report.workloads().isEmpty()) {
            String names = report.workloads().stream()
                    .flatMap(workload -> workload.workload().containers().stream())
                    .map(Container::name)
                    .distinct()
                    .limit(10)
                    .collect(Collectors.joining(", "));
            narrowed = narrowed.withEarlierErrors(List.of(
                    new InputError(null, "no container is named " + flags.container + "; choose from " + names)));
        }
        return output.show(narrowed, host);
    }
}
