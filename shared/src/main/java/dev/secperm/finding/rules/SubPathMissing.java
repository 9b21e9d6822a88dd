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
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A subPath names nothing in its volume, so the kubelet mounts a new, empty directory. */
final class SubPathMissing implements Rule {
    private static final Pattern FILE_NAME =
            Pattern.compile(".*\\w\\.(conf|cnf|cfg|ini|properties|json|ya?ml|toml|xml|pem|key|crt|sh)");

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
                } else if (subPath != null
                        && pod.emptyFor(container, mount)
                        && FILE_NAME.matcher(subPath.value()).matches()) {
                    report.accept(Finding.of(
                                    type(),
                                    mount.path() + " will be an empty directory: nothing makes " + subPath.value()
                                            + " in " + mount.backing().label())
                            .about(container, container.mounts().top(mount))
                            .at(subPath.at())
                            .provided(List.of("it is meant to be a file"))
                            .because(Cause.derived("no other container mounts the volume"))
                            .because(Cause.written(
                                    "the kubelet makes a directory for a subPath that is not there", subPath))
                            .cure("have an init container write " + subPath.value()
                                    + ", or mount it from a ConfigMap."));
                }
            }
        }
    }
}
