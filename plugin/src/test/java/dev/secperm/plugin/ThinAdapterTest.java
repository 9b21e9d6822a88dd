package dev.secperm.plugin;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.secperm.admission.Replay;
import dev.secperm.engine.PodAnalysis;
import dev.secperm.files.FileModel;
import dev.secperm.finding.Finding;
import dev.secperm.grant.Planner;
import dev.secperm.rbac.Rbac;
import org.junit.jupiter.api.Test;

class ThinAdapterTest {
    private static final JavaClasses PLUGIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.secperm.plugin");

    @Test
    void thePluginJudgesNothingItself() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.secperm.finding.rules..",
                        "dev.secperm.fix.cures..",
                        "dev.secperm.admission.scc..",
                        "dev.secperm.admission.policy..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(
                        Finding.Draft.class,
                        FileModel.class,
                        PodAnalysis.class,
                        Replay.class,
                        Planner.class,
                        Rbac.class)
                .check(PLUGIN);
    }

    @Test
    void thePluginUsesNoLibrarysInternals() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..impl..", "..internal..")
                .check(PLUGIN);
    }
}
