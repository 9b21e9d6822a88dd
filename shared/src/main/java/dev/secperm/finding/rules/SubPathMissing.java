package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.manifest.Field;
import java.util.function.Consumer;

/** A subPath names nothing in a projected volume, so the kubelet mounts a new, empty directory. */
final class SubPathMissing implements Rule {
    @Override
    public FindingType type() {
        return FindingType.SUBPATH_MISSING;
    }

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            for (Mount mount : container.mounts().mounts()) {
                Field<String> subPath = mount.spec().subPath();
                if (mount.conjured() && subPath != null) {
                    FileEntry top = container.mounts().top(mount);
                    report.accept(Finding.of(
                                    type(),
                                    mount.path() + " will be an empty directory: "
                                            + mount.backing().label() + " has no " + mount.subPath())
                            .about(container, top)
                            .at(subPath.at())
                            .because(Cause.derived("the volume holds "
                                    + Names.of(mount.volume().entries().keySet())))
                            .because(top.inode()
                                    .because()
                                    .get(top.inode().because().size() - 1))
                            .cure("name one of the volume's files in subPath, or add " + mount.subPath()
                                    + " to the volume."));
                }
            }
        }
    }
}
