package dev.secperm.function;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ThinAdapterTest {
    @Test
    void theFunctionJudgesNothingItself() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.secperm.finding..",
                        "dev.secperm.files..",
                        "dev.secperm.fix..",
                        "dev.secperm.engine..",
                        "dev.secperm.rbac..")
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("dev.secperm.function"));
    }
}
