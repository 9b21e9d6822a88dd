package dev.secperm.plugin.cli;

import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.catalog.FindingTypes;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.output.Page;
import dev.secperm.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** When a report fails the command, and whether it is coloured. */
final class VerdictFlags {
    enum Colour {
        AUTO,
        ALWAYS,
        NEVER;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
    }

    enum FailOn {
        ERROR,
        WARNING,
        INFO,
        NEVER;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
    }

    @Option(
            names = "--fail-on",
            paramLabel = "LEVEL",
            description = "Exit 1 at this severity or above: error (default), warning, info or never.")
    FailOn failOn = FailOn.ERROR;

    @Option(
            names = "--ignore",
            paramLabel = "ID",
            split = ",",
            description = "Only count the findings with this id. Repeatable.")
    List<String> ignore = new ArrayList<>();

    @Option(names = "--color", paramLabel = "WHEN", description = "auto, always or never.")
    Colour colour = Colour.AUTO;

    Set<FindingType> ignored() {
        return ignore.stream()
                .map(id -> Optional.ofNullable(FindingTypes.withId(id))
                        .orElseThrow(() -> Failure.usage(
                                "--ignore: no finding has the id " + id + "; `kubectl secperm rules` lists them")))
                .collect(Collectors.toSet());
    }

    /** Prints the report's errors, and returns its exit code. */
    ExitCode exit(Report report, Host host) {
        host.out().flush();
        report.errors().forEach(error -> host.tell("error", error.toString()));
        if (!report.errors().isEmpty()) {
            return ExitCode.BAD_INPUT;
        }
        return failOn != FailOn.NEVER && report.reaches(Severity.valueOf(failOn.name()))
                ? ExitCode.FINDINGS
                : ExitCode.CLEAN;
    }

    Page page(Host host) {
        int width = host.terminal().width();
        boolean welcome = width > 0
                && host.variable("NO_COLOR").isEmpty()
                && !host.variable("TERM").equals("dumb");
        return new Page(host.out(), width, colour == Colour.ALWAYS || (colour == Colour.AUTO && welcome));
    }
}
