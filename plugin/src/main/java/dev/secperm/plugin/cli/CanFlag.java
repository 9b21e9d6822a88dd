package dev.secperm.plugin.cli;

import dev.secperm.plugin.host.Failure;
import dev.secperm.rbac.ApiResources;
import dev.secperm.rbac.Permission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** {@code --can}: asks about the accounts of a report, or else about the actor. */
final class CanFlag {
    @Option(
            names = "--can",
            paramLabel = "REQUEST",
            description =
                    "Ask whether the account may 'VERB RESOURCE[.GROUP][/SUBRESOURCE] [NAME]', and why. Repeatable.")
    List<String> requests = new ArrayList<>();

    boolean asked() {
        return !requests.isEmpty();
    }

    List<Permission> wanted() {
        return requests.stream()
                .map(request -> Optional.ofNullable(ApiResources.parse(request))
                        .orElseThrow(() -> Failure.usage(
                                "--can takes 'VERB RESOURCE[.GROUP][/SUBRESOURCE] [NAME]' or 'VERB /URL', in quotes")))
                .toList();
    }
}
