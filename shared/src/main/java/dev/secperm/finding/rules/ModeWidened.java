package dev.secperm.finding.rules;

import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Mode;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.files.volumes.Projection;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Neighbours;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Container;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** fsGroup lets the group read a file whose declared mode withheld that. */
public final class ModeWidened implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "mode-widened", Severity.INFO, "fsGroup gives the group access that a mode withheld")
            .with(FindingType.Trait.PER_VOLUME, FindingType.Trait.WIDENING)
            .explainedBy(ModeWidened::explained);

    private static final int GROUP_READ = 0040;

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        Field<Long> fsGroup = pod.fsGroup();
        if (fsGroup == null) {
            return;
        }
        Set<String> reported = new HashSet<>();
        for (ContainerFiles container : pod.containers()) {
            for (FileEntry file : stages(container) ? List.<FileEntry>of() : projected(container, reported)) {
                Projection projection = file.projection();
                Field<Long> declared = projection == null ? null : projection.declared();
                boolean withheld =
                        declared != null && DeclaredMode.valid(declared) && (declared.value() & GROUP_READ) == 0;
                if (declared != null
                        && withheld
                        && file.stat().mode().hasAll(GROUP_READ) == Truth.YES
                        && reported.add(file.mount().volume().name())) {
                    report.accept(Finding.of(
                                    TYPE,
                                    "you asked for " + Mode.octal(declared.value()) + ", but fsGroup makes it "
                                            + file.stat().mode())
                            .severity(fsGroup.at() instanceof Attribution ? Severity.WARNING : Severity.INFO)
                            .about(container, file)
                            .because(file.inode().because())
                            .cure("nothing, unless the program insists on a file that only its owner can read."));
                }
            }
        }
    }

    /** An init container that copies files into a scratch volume sets their modes there; the originals serve it alone. */
    private static boolean stages(ContainerFiles container) {
        return container.container().role() == Container.Role.INIT
                && container.uses().stream()
                        .anyMatch(use -> use.need() == FileUse.Need.ALTER
                                && container.fileOf(use).mount().backing().nature() == Backing.Nature.SCRATCH);
    }

    private static List<FileEntry> projected(ContainerFiles container, Set<String> reported) {
        List<FileEntry> files = new ArrayList<>();
        for (Mount mount : container.mounts().byPath()) {
            if (mount.backing().projected() && !reported.contains(mount.volume().name())) {
                container.groups(mount).forEach(group -> files.add(group.first()));
            }
        }
        return files;
    }

    private static boolean explained(Finding finding, Neighbours others) {
        return others.onSameVolume(
                finding, other -> other.type() == ProgramRefuses.TYPE || other.type() == ModeDecimal.TYPE);
    }
}
