package dev.secperm.finding.rules;

import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Capabilities;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.commands.FailedCommand;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.ImageTree;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.finding.help.FileHelp;
import dev.secperm.finding.help.Requirement;
import dev.secperm.manifest.Provenance;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A command, entrypoint, probe or hook runs a file that the process may not execute. */
public final class NotExecutable implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "not-executable",
                    Severity.ERROR,
                    "a command, entrypoint, probe or hook runs a file that it may not execute")
            .with(FindingType.Trait.ACCESS, FindingType.Trait.READ_DENIAL);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            // Scripts of one volume share their mode, and with it the mistake.
            Set<Inode> reported = new HashSet<>();
            container.failedCommands().stream()
                    .flatMap(failed -> failed instanceof FailedCommand.NotFound absent
                                    && absent.command().mustSucceed()
                            ? Stream.of(ofAbsent(container, absent))
                            : Stream.of())
                    .limit(1)
                    .forEach(report);
            for (FileUse use : container.uses()) {
                if (use.need() != FileUse.Need.EXECUTE) {
                    continue;
                }
                FileEntry file = container.fileOf(use);
                Judgement judgement = container.mounts().judge(use.by(), Access.EXECUTE, file);
                if (judgement.denied() && file.stat().type() == Stat.Type.FILE && reported.add(file.inode())) {
                    report.accept(Finding.of(
                                    TYPE,
                                    use.cause().text() + ", which " + use.by().display() + " may not execute")
                            .about(container, file)
                            .provided(use.doubts())
                            .provided(judgement.conditions())
                            .because(use.cause())
                            .because(Denial.chain(container, use.by(), Access.EXECUTE, file))
                            .cure(new FileHelp(pod, container, file, Requirement.of(Access.EXECUTE, null))
                                    .cure(use.by())));
                } else if (!lacking(pod, container, file).isEmpty() && reported.add(file.inode())) {
                    report.accept(ofCapability(pod, container, use, file));
                }
            }
        }
    }

    /** The capabilities that the file carries, and that the container cannot get. */
    private static List<String> lacking(PodFiles pod, ContainerFiles container, FileEntry file) {
        ImageTree tree = container.mounts().image().tree();
        return tree == null || !file.inImage()
                ? List.of()
                : Capabilities.lacking(
                        tree.entry(file.path()).capabilities(),
                        container.container().securityContext(),
                        pod.onOpenShift());
    }

    private static Finding ofCapability(PodFiles pod, ContainerFiles container, FileUse use, FileEntry file) {
        List<String> lacking = lacking(pod, container, file);
        String names = Lists.inWords(lacking);
        Provenance dropped =
                container.container().securityContext().mapping("capabilities").at();
        return Finding.of(
                        TYPE,
                        file.path() + " cannot be run: it carries the capability " + names
                                + ", which the container lacks")
                .about(container, file)
                .at(container.container().node().at())
                .keyedBy(lacking)
                .provided(use.doubts())
                .because(use.cause())
                .because(file.inode().because())
                .because(
                        dropped instanceof Attribution by
                                ? by.cause("dropped the capabilities")
                                : Cause.written("the container does not have " + names, dropped))
                .because(Cause.derived(
                        "the kernel refuses to run a file whose capabilities it cannot grant, even for root"))
                .cure((lacking.equals(List.of(Capabilities.LOW_PORTS))
                                ? "add NET_BIND_SERVICE to the container's capabilities, or "
                                : "")
                        + "take it off in the image: RUN setcap -r " + ShellWords.quote(file.path()));
    }

    private static Finding ofAbsent(ContainerFiles container, FailedCommand.NotFound absent) {
        Invocation command = absent.command();
        return Finding.of(TYPE, "the container will not start: its image has no " + absent.program())
                .in(container.container())
                .keyedBy(absent.program())
                .at(command.origin().at())
                .because(command.origin()
                        .does("runs " + command.executable()
                                + (absent.program().equals(command.executable())
                                        ? ""
                                        : ", whose first line names " + absent.program())))
                .because(Cause.of("no layer of image " + container.container().image() + " has it", Evidence.OBSERVED))
                .cure("run a program that the image has, or use an image that has this one.");
    }
}
