package dev.secperm.plugin.cli;

import dev.secperm.finding.FindingType;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.output.ImpactText;
import dev.secperm.plugin.output.Page;
import dev.secperm.plugin.output.Sarif;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.plugin.output.TextReport;
import dev.secperm.report.ImpactReport;
import dev.secperm.report.Report;
import dev.secperm.report.ReportJson;
import dev.secperm.report.WorkloadPrinter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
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
        return show(printer -> whole, host);
    }

    /** For a run that may hand its workloads to the printer as they come. */
    ExitCode show(Function<WorkloadPrinter, Report> run, Host host) {
        Set<FindingType> ignored = verdict.ignored();
        AtomicReference<Report> result = new AtomicReference<>(Report.EMPTY);
        Function<WorkloadPrinter, Report> judge = printer -> {
            result.set(run.apply(printer).ignoring(ignored));
            return result.get();
        };
        print(
                () -> judge.apply(workload -> () -> {}),
                out -> ReportJson.write(judge, Mapping.EMPTY, out),
                page -> {
                    TextReport text = new TextReport(page, format == Format.WIDE);
                    text.print(judge.apply(text));
                },
                host);
        Report report = Objects.requireNonNull(result.get());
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

    /** A change that could not be judged must not pass for a harmless one. */
    ExitCode show(ImpactReport impact, Host host) {
        Report report = impact.difference();
        print(
                () -> report,
                out -> ReportJson.write(impact, out),
                page -> new ImpactText(page, format == Format.WIDE).print(impact),
                host);
        boolean unjudged = verdict.failOn != VerdictFlags.FailOn.NEVER && impact.partlyUnjudged();
        return verdict.exit(
                report.withEarlierErrors(
                        unjudged
                                ? List.of(new InputError(
                                        null,
                                        "a part of the change could not be judged; --ignore not-judged accepts that"))
                                : List.of()),
                host);
    }

    private void print(Supplier<Report> report, StructuredReport.Content content, Consumer<Page> text, Host host) {
        switch (format) {
            case JSON -> StructuredReport.json(content, host.out());
            case YAML -> StructuredReport.yaml(content, host.out());
            case SARIF ->
                StructuredReport.json(
                        out -> JsonWriter.write(
                                Sarif.of(
                                        report.get(),
                                        Bundled.text("version.txt").strip(),
                                        type -> Bundled.text("findings/" + type.id() + ".md"),
                                        host.folder()),
                                out),
                        host.out());
            default -> text.accept(verdict.page(host));
        }
    }
}
