package dev.secperm;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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
}
