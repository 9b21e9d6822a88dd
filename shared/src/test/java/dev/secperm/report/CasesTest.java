package dev.secperm.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.secperm.admission.Admission;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Judgement;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.identity.Identity;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.catalog.FindingTypes;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.Program;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Trees;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the tables under {@code cases/} through the whole engine. */
class CasesTest {
    private static final List<String> MODEL_TABLES = List.of(
            "identity",
            "volumes",
            "storage",
            "scripts",
            "programs",
            "errors",
            "admission/scc",
            "admission/webhooks",
            "admission/cel-policies",
            "admission/repair",
            "admission/identity-policy",
            "admission/blame");

    static Stream<Case> cases() {
        return Stream.concat(MODEL_TABLES.stream(), FindingTypes.ALL.stream().map(type -> "findings/" + type.id()))
                .flatMap(table -> Case.load(table).stream());
    }

    @ParameterizedTest
    @MethodSource("cases")
    void holds(Case given) {
        Mapping row = given.row();
        Report report = given.run();
        assertThat(report.errors()).extracting(InputError::message).isEqualTo(row.texts("errors"));
        List<Finding> findings = report.findings().map(Report.Entry::finding).toList();
        assertThat(findings)
                .as("%s: %s", given, findings.stream().map(Finding::message).toList())
                .extracting(finding ->
                        finding.severity().label() + " " + finding.type().id())
                .isEqualTo(row.texts("expect"));
        for (String words : row.texts("says")) {
            Finding first = findings.get(0);
            assertThat(first.message() + "\n" + first.help() + "\n"
                            + first.because().stream().map(Cause::text).toList())
                    .contains(words);
        }
        if (row.has("unknown")) {
            assertThat(report.unknowns())
                    .extracting(unknown -> unknown.object().kind())
                    .isEqualTo(row.texts("unknown"));
        }
        if (!report.workloads().isEmpty()) {
            checkFiles(row, report.workloads().get(0).files().containers());
            checkAdmission(row, report.workloads().get(0).admission());
        }
    }

    private static void checkFiles(Mapping row, List<ContainerFiles> containers) {
        for (String path : row.mapping("files").fields().keySet()) {
            assertThat(describe(containers.get(containers.size() - 1), path))
                    .as(path)
                    .isEqualTo(row.mapping("files").text(path));
        }
        if (row.has("identity")) {
            assertThat(containers)
                    .extracting(container -> describe(container.identity()))
                    .isEqualTo(row.texts("identity"));
        }
    }

    private static void checkAdmission(Mapping row, Admission admission) {
        if (row.fields().containsKey("allowed")) {
            assertThat(admission.allowed()).isEqualTo(Nodes.scalar(row.get("allowed")));
        }
        if (row.has("policy")) {
            assertThat(admission.remarks().winner().name()).isEqualTo(row.text("policy"));
        }
        if (row.has("violations")) {
            assertThat(admission.remarks().violations())
                    .extracting(
                            check -> check.by().name() + " " + check.action().label() + " " + check.message())
                    .isEqualTo(row.texts("violations"));
        }
        if (row.has("notEvaluated")) {
            assertThat(admission.remarks().notEvaluated())
                    .extracting(entry -> entry.policy().display())
                    .isEqualTo(row.texts("notEvaluated"));
        }
        Map<String, String> changes = admission.changes().stream()
                .collect(Collectors.toMap(
                        change -> change.difference().path().toString(),
                        change -> Nodes.display(change.difference().value()) + " "
                                + (change.by().by() == null
                                        ? "?"
                                        : change.by().by().name()) + " "
                                + change.by().evidence().label()));
        if (row.has("changes") && row.mapping("changes").fields().isEmpty()) {
            assertThat(changes).isEmpty();
        }
        row.mapping("changes")
                .fields()
                .forEach((path, change) -> assertThat(changes.get(path))
                        .as("%s in %s", path, changes)
                        .isEqualTo(Nodes.scalar(change)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void everyFindingIsExplainedAndNeverAdvisesHarm(Case given) {
        assertThat(given.run().findings().map(Report.Entry::finding)).allSatisfy(finding -> {
            assertThat(finding.because()).isNotEmpty();
            assertThat(finding.help()).isNotBlank().doesNotContain("0777", "runAsUser: 0", "privileged:");
            assertThat(finding.severity() == Severity.ERROR
                            && !finding.conditions().isEmpty())
                    .isFalse();
        });
    }

    @ParameterizedTest
    @FieldSource("dev.secperm.finding.catalog.FindingTypes#ALL")
    void everyFindingHasAPageAndCasesBothWays(FindingType type) {

        assertThat(Path.of("../docs/findings", type.id() + ".md")).content().startsWith("# " + type.id() + "\n");
        assertThat(Case.load("findings/" + type.id()))
                .extracting(
                        row -> row.row().texts("expect").stream().anyMatch(expected -> expected.endsWith(type.id())))
                .contains(true, false);
    }

    @Test
    void aMistypedColumnIsRefused() {
        assertThatThrownBy(() -> new Case("t", Trees.of("{case: c, expects: [error file-unreadable]}")))
                .hasMessageContaining("did you mean expect?");
    }

    @Test
    void noPageOrTableIsOrphaned() throws URISyntaxException {
        File tables = new File(getClass().getResource("/cases/findings").toURI());
        assertThat(tables.list()).hasSize(FindingTypes.ALL.size());
        assertThat(new File("../docs/findings").list()).hasSize(FindingTypes.ALL.size());
    }

    @Test
    void everyProgramRuleHasACaseThatItRefusesAndOneThatItAccepts() {
        Map<String, Set<Boolean>> outcomes = new TreeMap<>();
        for (Case given : Case.load("programs")) {
            WorkloadReport workload = given.run().workloads().get(0);
            workload.files().containers().stream()
                    .flatMap(container -> container.uses().stream())
                    .filter(use -> use.check() != null)
                    .forEach(use -> outcomes.computeIfAbsent(use.check().rule().id(), id -> new HashSet<>())
                            .add(workload.findings().stream()
                                    .anyMatch(finding -> finding.because().contains(use.cause()))));
        }
        assertThat(Program.ALL.stream()
                        .flatMap(program -> program.files().stream())
                        .map(FileRule::id))
                .allSatisfy(id -> assertThat(outcomes.get(id)).as(id).containsOnly(true, false));
    }

    private static String describe(ContainerFiles container, String path) {
        return container.files().stream()
                .filter(file -> file.path().equals(path))
                .map(file -> file.stat() + " " + letter(container.can(Access.READ, file), "r")
                        + letter(container.can(Access.WRITE, file), "w"))
                .findFirst()
                .orElse("unlisted");
    }

    private static String letter(Judgement judgement, String letter) {
        return judgement.reported() == null ? "?" : judgement.reported() ? letter : "-";
    }

    private static String describe(Identity identity) {
        return Objects.toString(identity.uid(), "?") + ":" + Objects.toString(identity.gid(), "?") + " "
                + identity.knownGroups();
    }
}
