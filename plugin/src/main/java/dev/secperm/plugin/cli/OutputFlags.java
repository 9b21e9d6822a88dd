package dev.secperm.plugin.cli;

import dev.secperm.manifest.InputError;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.output.Sarif;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.plugin.output.TextReport;
import dev.secperm.report.Report;
import dev.secperm.report.ReportJson;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a report is shown. */
final class OutputFlags {
    enum Format {
        TEXT,
        WIDE,
        JSON,
        YAML,
        SARIF;

        @Override
        public String toString() {
            return EnumNames.of(this);
        }
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text, wide (every file), json, yaml or sarif.")
    Format format = Format.TEXT;

    @Mixin
    VerdictFlags verdict = new VerdictFlags();

    ExitCode show(Report whole, Host host) {
        Report report = whole.ignoring(verdict.ignored());
        switch (format) {
            case JSON -> StructuredReport.json(out -> ReportJson.write(report, Mapping.EMPTY, out), host.out());
            case YAML -> StructuredReport.yaml(out -> ReportJson.write(report, Mapping.EMPTY, out), host.out());
            case SARIF ->
                StructuredReport.json(
                        out -> JsonWriter.write(
                                Sarif.of(
                                        report,
                                        Bundled.text("version.txt").strip(),
                                        type -> Bundled.text("findings/" + type.id() + ".md"),
                                        host.folder()),
                                out),
                        host.out());
            default -> new TextReport(verdict.page(host), format == Format.WIDE).print(report);
        }
        if (report.judgedNothing() && verdict.failOn != VerdictFlags.FailOn.NEVER) {
            return verdict.exit(
                    report.withEarlierErrors(
                            List.of(
                                    new InputError(
                                            null,
                                            "the input makes pods, and none of them could be judged; --ignore not-judged accepts that"))),
                    host);
        }
        return verdict.exit(report, host);
    }
}
