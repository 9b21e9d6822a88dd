package dev.secperm.plugin.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Cause;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.catalog.FindingTypes;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import dev.secperm.report.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The report as SARIF 2.1.0, in the form that GitHub's code scanning takes. */
public final class Sarif {
    private static final Pattern RELATIVE_LINK =
            Pattern.compile("\\[([^\\[\\]]+)]\\((\\.\\./)?([\\w-]+)\\.md(?:#[\\w-]+)?\\)");

    private Sarif() {}

    /** {@code page} gives the Markdown page of a finding. */
    public static Mapping of(Report report, String version, Function<FindingType, String> page, Path here) {
        Mapping driver = Nodes.mapping(
                "name",
                "secperm",
                "version",
                version,
                "rules",
                FindingTypes.ALL.stream()
                        .map(type -> rule(type, withoutRelativeLinks(page.apply(type))))
                        .toList());
        Mapping invocation = Nodes.mapping(
                "executionSuccessful",
                report.errors().isEmpty(),
                "toolExecutionNotifications",
                report.errors().stream()
                        .map(error -> Nodes.mapping("level", "error", "message", message(error.toString())))
                        .toList());
        return Nodes.mapping(
                "$schema",
                "https://json.schemastore.org/sarif-2.1.0.json",
                "version",
                "2.1.0",
                "runs",
                List.of(Nodes.mapping(
                        "tool",
                        Nodes.mapping("driver", driver),
                        "invocations",
                        List.of(invocation),
                        "columnKind",
                        "unicodeCodePoints",
                        "results",
                        report.findings().map(entry -> result(entry, here)).toList())));
    }

    /** A viewer has nothing to resolve them against, so each becomes words that say where its page is. */
    private static String withoutRelativeLinks(String page) {
        return RELATIVE_LINK
                .matcher(page)
                .replaceAll(link ->
                        link.group(2) == null ? "$1 (`kubectl secperm rules $3`)" : "$1 (secperm's `docs/$3.md`)");
    }

    private static Mapping rule(FindingType type, String page) {
        String opening = page.split("\n\n", -1)[1].replace('\n', ' ');
        return Nodes.mapping(
                "id",
                type.id(),
                "shortDescription",
                Nodes.mapping("text", type.summary()),
                "fullDescription",
                Nodes.mapping("text", opening),
                "help",
                Nodes.mapping("text", page, "markdown", page),
                "defaultConfiguration",
                Nodes.mapping("level", level(type.severity())));
    }

    private static Mapping result(Report.Entry entry, Path here) {
        Finding finding = entry.finding();
        Position whole = Provenance.positionOf(entry.object().body().at());
        Position at = Optional.ofNullable(Provenance.positionOf(finding.place().source()))
                .orElse(whole);
        String template = at == null || at.template() == null ? "" : " (from " + at.template() + ")";
        List<Cause> placed = finding.because().stream()
                .filter(cause -> isPlace(Provenance.positionOf(cause.source())))
                .toList();
        String identity =
                entry.object().ref() + " " + finding.key() + entry.object().deployedBy();
        // What is rendered is in no file, so a cause that is in one stands in, or else the place that the object comes
        // from.
        Position shown = isPlace(at)
                ? at
                : placed.isEmpty() ? whole : Provenance.positionOf(placed.get(0).source());
        return Nodes.mapping(
                "ruleId",
                finding.type().id(),
                "ruleIndex",
                FindingTypes.ALL.indexOf(finding.type()),
                "level",
                level(finding.severity()),
                "message",
                message(entry.object().title() + template + ": " + finding.line() + "\n" + finding.help()),
                "locations",
                List.of(Nodes.mapping(
                        "physicalLocation",
                        physical(shown, here),
                        "logicalLocations",
                        List.of(Nodes.mapping(
                                "fullyQualifiedName", entry.object().ref(), "kind", "resource")))),
                "relatedLocations",
                IntStream.range(0, placed.size())
                        .mapToObj(i -> Nodes.mapping(
                                "id",
                                i + 1,
                                "physicalLocation",
                                physical(Provenance.positionOf(placed.get(i).source()), here),
                                "message",
                                message(placed.get(i).text())))
                        .toList(),
                "partialFingerprints",
                Nodes.mapping("secperm/v1", UUID.nameUUIDFromBytes(identity.getBytes(UTF_8))));
    }

    private static boolean isPlace(@Nullable Position at) {
        return at != null && (!at.inNoFile() || at.file().equals("<stdin>"));
    }

    private static @Nullable Mapping physical(@Nullable Position at, Path here) {
        return at == null
                ? null
                : Nodes.mapping(
                        "artifactLocation",
                        Nodes.mapping("uri", uri(at.file(), here)),
                        "region",
                        Nodes.mapping(
                                "startLine",
                                at.line(),
                                "startColumn",
                                at.column(),
                                "endLine",
                                at.line(),
                                "endColumn",
                                at.column() + 1));
    }

    /** Relative to the current folder, which in CI is the repository. */
    private static String uri(String name, Path here) {
        return here.toUri()
                .relativize(here.resolve(name.replaceAll("^<(.*)>$", "$1"))
                        .normalize()
                        .toUri())
                .toASCIIString()
                .replaceFirst("^([^/:]*):(?!/)", "$1%3A");
    }

    /** Braces would be read as placeholders, and brackets as links. */
    private static Mapping message(String text) {
        return Nodes.mapping("text", text.replaceAll("[{}]", "$0$0").replaceAll("[\\[\\]]", "\\\\$0"));
    }

    private static String level(Severity severity) {
        return severity == Severity.INFO ? "note" : severity.label();
    }
}
