package dev.secperm.plugin.cli;

import dev.secperm.finding.Severity;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.output.Page;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.plugin.output.TextReport;
import dev.secperm.report.Report;
import dev.secperm.report.ReportJson;
import picocli.CommandLine.Option;

/** How the report is shown, and when it fails the command. */
final class OutputFlags {
    enum Format {
        TEXT,
        WIDE,
        JSON,
        YAML;

        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    enum Colour {
        AUTO,
        ALWAYS,
        NEVER;

        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    enum FailOn {
        ERROR,
        WARNING,
        INFO,
        NEVER;

        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text, wide (every file), json or yaml.")
    Format format = Format.TEXT;

    @Option(
            names = "--fail-on",
            paramLabel = "LEVEL",
            description = "Exit 1 at this severity or above: error (default), warning, info or never.")
    FailOn failOn = FailOn.ERROR;

    @Option(names = "--color", paramLabel = "WHEN", description = "auto, always or never.")
    Colour colour = Colour.AUTO;

    ExitCode show(Report report, Host host) {
        switch (format) {
            case JSON -> StructuredReport.json(out -> ReportJson.write(report, out), host.out());
            case YAML -> StructuredReport.yaml(out -> ReportJson.write(report, out), host.out());
            default -> new TextReport(page(host), format == Format.WIDE).print(report);
        }
        host.out().flush();
        report.errors().forEach(error -> host.tell("error", error.toString()));
        if (!report.errors().isEmpty()) {
            return ExitCode.BAD_INPUT;
        }
        return failOn != FailOn.NEVER && report.reaches(Severity.valueOf(failOn.name()))
                ? ExitCode.FINDINGS
                : ExitCode.CLEAN;
    }

    private Page page(Host host) {
        int width = host.terminal().width();
        boolean welcome = width > 0
                && host.variable("NO_COLOR").isEmpty()
                && !host.variable("TERM").equals("dumb");
        return new Page(host.out(), width, colour == Colour.ALWAYS || (colour == Colour.AUTO && welcome));
    }
}
