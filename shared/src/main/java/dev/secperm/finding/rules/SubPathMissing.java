package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.StartFailure;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.knowledge.FileRule;
import dev.secperm.manifest.Field;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A directory appears where a file was meant: a subPath names nothing in its volume, or is forgotten. */
public final class SubPathMissing implements Rule {
    public static final FindingType TYPE =
            FindingType.of("subpath-missing", Severity.ERROR, "a subPath names no key or variable");

    private static final Pattern FILE_NAME =
            Pattern.compile(".*\\w\\.(conf|cnf|cfg|ini|properties|json|ya?ml|toml|xml|pem|key|crt|sh)");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (StartFailure failure : pod.startFailures()) {
            if (failure instanceof StartFailure.UnsetVariable unset) {
                report.accept(ofVariable(unset));
            }
        }
        for (ContainerFiles container : pod.containers()) {
            for (Mount mount : container.mounts().mounts()) {
                Field<String> subPath = mount.spec().subPath();
                if (mount.createdByKubelet() && subPath != null) {
                    FileEntry top = container.mounts().top(mount);
                    report.accept(Finding.of(
                                    TYPE,
                                    mount.path() + " will be an empty directory: "
                                            + mount.backing().label() + " has no " + mount.subPath())
                            .severity(optional(container, mount) ? Severity.INFO : Severity.ERROR)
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
                                    TYPE,
                                    mount.path() + " will be an empty directory: nothing makes " + subPath.value()
                                            + " in " + mount.backing().label())
                            .about(container, container.mounts().top(mount))
                            .at(subPath.at())
                            .provided(Premise.MEANT_AS_FILE.of())
                            .because(Cause.derived("no other container mounts the volume"))
                            .because(Cause.written(
                                    "the kubelet makes a directory for a subPath that is not there", subPath))
                            .cure("have an init container write " + subPath.value()
                                    + ", or mount it from a ConfigMap."));
                } else if (subPath == null && mount.backing().projected()) {
                    checkForgotten(container, mount, report);
                }
            }
        }
    }

    private void checkForgotten(ContainerFiles container, Mount mount, Consumer<Finding> report) {
        List<FileUse> asFile = Lists.filter(
                container.uses(),
                use -> use.path().equals(mount.path())
                        && use.certain()
                        && (use.need() == FileUse.Need.EXECUTE
                                || (use.check() != null && !use.check().rule().is(FileRule.Trait.DIRECTORY))));
        boolean seemsFile = mount.namedLikeItsFile()
                && FILE_NAME.matcher(mount.path()).matches()
                && !Lists.any(
                        container.uses(),
                        use -> (use.certain() || use.check() == null)
                                && use.path().startsWith(mount.path() + "/"));
        if (!asFile.isEmpty() || seemsFile) {
            report.accept(Finding.of(TYPE, mount.path() + " will be a directory: its mount has no subPath")
                    .about(container, container.mounts().top(mount))
                    .provided(Premise.MEANT_AS_FILE.unless(!asFile.isEmpty()))
                    .because(Lists.map(asFile, FileUse::cause))
                    .because(Cause.written(
                                    "without a subPath, the whole of "
                                            + mount.backing().label() + " is mounted, as a directory",
                                    mount.spec().node().at())
                            .graded(Evidence.DERIVED))
                    .cure("name one of the volume's files in subPath."));
        }
    }

    private static boolean optional(ContainerFiles container, Mount mount) {
        return container.optionalFiles().contains(mount.path())
                || (mount.volume().volume().source().isTrue("optional")
                        && !Lists.any(
                                container.uses(),
                                use -> use.certain() && use.path().equals(mount.path())));
    }

    private static Finding ofVariable(StartFailure.UnsetVariable unset) {
        Field<String> expression = Objects.requireNonNull(unset.mount().subPath());
        return Finding.of(
                        TYPE,
                        "the kubelet will not start the container: its subPathExpr needs " + unset.name()
                                + ", which has no value")
                .in(unset.container())
                .onVolume(unset.mount().volume())
                .atPath(unset.mount().path())
                .at(expression.at())
                .provided(unset.conditions())
                .because(Cause.written("the mount names the variable", expression))
                .because(Cause.derived(
                        "the kubelet takes it from the container's env and envFrom alone, and refuses an empty one"))
                .cure("set " + unset.name() + " in the container's env"
                        + (unset.name().contains("POD") ? ", with valueFrom.fieldRef for a field of the pod." : "."));
    }
}
