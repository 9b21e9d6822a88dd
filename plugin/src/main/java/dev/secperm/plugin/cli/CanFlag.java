package dev.secperm.plugin.cli;

import dev.secperm.crash.Messages;
import dev.secperm.evidence.Lists;
import dev.secperm.plugin.host.Failure;
import dev.secperm.rbac.ApiResources;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.RefusedRequest;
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
                    "Ask whether the account may 'VERB RESOURCE[.GROUP][/SUBRESOURCE] [NAME]', and why. -A asks at cluster scope. Repeatable.")
    List<String> requests = new ArrayList<>();

    private boolean clusterScope;

    boolean asked() {
        return !requests.isEmpty();
    }

    /**
     * Whether -A asks the question at cluster scope. It does if a name or a file chooses the objects, and is then
     * cleared from the targets.
     */
    boolean takeClusterScope(TargetFlags targets) {
        if (asked() && targets.apply()) {
            throw Failure.usage(
                    "--can is not for `apply`; to ask about its actor, run `explain --actor USER --can REQUEST`");
        }
        boolean listing = targets.words.size() == 1 && !targets.words.get(0).contains("/");
        clusterScope = asked() && targets.allNamespaces && !listing;
        targets.allNamespaces &= !clusterScope;
        return clusterScope;
    }

    /** For {@code fix}, which treats each request as one that was refused to the accounts. */
    Messages asRequests() {
        return Messages.ofRequests(Lists.map(
                wanted(),
                permission -> new RefusedRequest(
                        "", permission, clusterScope ? "" : null, RefusedRequest.Type.ASKED, "--can")));
    }

    List<Permission> wanted() {
        return requests.stream()
                .map(request -> Optional.ofNullable(ApiResources.parse(request))
                        .orElseThrow(() -> Failure.usage(
                                "--can takes 'VERB RESOURCE[.GROUP][/SUBRESOURCE] [NAME]' or 'VERB /URL', in quotes")))
                .toList();
    }
}
