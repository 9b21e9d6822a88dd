package dev.secperm.plugin.cli;

import dev.secperm.finding.FindingType;
import dev.secperm.finding.catalog.FindingTypes;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.snapshot.NearMiss;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code kubectl secperm rules}. */
@Command(
        name = "rules",
        description = "List the findings, or print the page of one.",
        footer = {"", "Examples:", "  kubectl secperm rules", "  kubectl secperm rules program-refuses"})
final class RulesCommand implements Action {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "A finding's id.")
    @Nullable
    String id;

    @Override
    public ExitCode run(Host host) {
        if (id == null) {
            for (FindingType type : FindingTypes.ALL) {
                host.out()
                        .print(String.format(
                                Locale.ROOT,
                                "%-24s%-9s%s\n",
                                type.id(),
                                type.severity().label(),
                                type.summary()));
            }
            return ExitCode.CLEAN;
        }
        if (FindingTypes.withId(id) == null) {
            String meant = NearMiss.among(
                    FindingTypes.ALL.stream().map(FindingType::id).toList(), id);
            throw Failure.usage("there is no finding \"" + id + "\"; "
                    + (meant == null ? "kubectl secperm rules lists them" : "did you mean " + meant + "?"));
        }
        host.out().print(Bundled.text("findings/" + id + ".md"));
        return ExitCode.CLEAN;
    }
}
