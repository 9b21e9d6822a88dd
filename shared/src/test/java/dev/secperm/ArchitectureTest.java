package dev.secperm;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.secperm");

    @Test
    void dataFlowsOneWay() {
        slices().matching("dev.secperm.(**)").should().beFreeOfCycles().check(ENGINE);
    }

    @Test
    void theEngineNeedsOnlyItsParsers() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.secperm..",
                        "java..",
                        "org.jspecify..",
                        "org.snakeyaml.engine..",
                        "com.fasterxml.jackson.core..",
                        "dev.cel..",
                        "com.google.common.collect..",
                        "com.google.common.cache..",
                        "com.google.re2j..",
                        "jakarta.json..",
                        "org.eclipse.parsson..",
                        "")
                .check(ENGINE);
    }

    @Test
    void theEngineTouchesNoNetworkFileOrConsole() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.nio.file..")
                .orShould()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .check(ENGINE);
    }

    @Test
    void theEngineHoldsNoLock() {
        noMethods().should().haveModifier(JavaModifier.SYNCHRONIZED).check(ENGINE);
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.util.concurrent.locks..")
                .check(ENGINE);
    }

    /** Only the classes that word a report or a help line may read a sentence. */
    @Test
    void noVerdictRestsOnWording() {
        Set<String> sentences = Set.of(
                "Finding.headline",
                "Finding.message",
                "Finding.line",
                "Finding.help",
                "Finding.demand",
                "Cause.text",
                "Condition.text",
                "Edit.title",
                "Fix.title",
                "Violation.text",
                "Flaw.what");
        Set<String> readers = ENGINE.stream()
                .filter(type -> type.getCodeUnitAccessesFromSelf().stream()
                        .anyMatch(call -> call.getTargetOwner() != type
                                && sentences.contains(call.getTargetOwner().getSimpleName() + "." + call.getName())))
                .map(type -> type.getSimpleName())
                .collect(Collectors.toSet());
        assertThat(readers)
                .contains("ReportJson")
                .doesNotContainAnyElementsOf(List.of(
                        "FindingDelta",
                        "FindingKey",
                        "Neighbours",
                        "Rules",
                        "Trial",
                        "AccessProof",
                        "Safety",
                        "AlikeFindings",
                        "WorkloadRepair",
                        "BindingRepairs",
                        "AccountSplits",
                        "RbacChanges",
                        "PolicyChange",
                        "DefaultingPlan",
                        "RivalCopies",
                        "ReplicaGroups",
                        "Confirmations",
                        "FixAll",
                        "Engine"));
    }
}
