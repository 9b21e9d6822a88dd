package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.commands.FailedCommand;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Finding;
import org.jspecify.annotations.Nullable;

/** Makes the finding for a {@code chown} or {@code chmod} that fails, and so stops its container. */
public final class FailedChanges {
    /** Who makes the change. It is the last part of the finding's key. */
    public enum By {
        COMMAND,
        ENTRYPOINT
    }

    private FailedChanges() {}

    /** Null for any other failure, and for one that stops nothing. */
    static @Nullable Finding finding(ContainerFiles container, FailedCommand failed) {
        if (failed instanceof FailedCommand.FailedChange change
                && change.command().mustSucceed()) {
            return ofCommand(container, change);
        }
        return failed instanceof FailedCommand.FailedHandOver handOver ? ofEntrypoint(container, handOver) : null;
    }

    private static Finding ofCommand(ContainerFiles container, FailedCommand.FailedChange change) {
        Invocation command = change.command();
        FileEntry file = change.file();
        return Finding.of(
                        DirectoryUnwritable.TYPE,
                        command.by().display() + " may not " + command.name() + " " + file.path())
                .about(container, file)
                .keyedBy(command.origin().inImage() ? By.ENTRYPOINT : By.COMMAND)
                .at(command.origin().at())
                .provided(command.course().doubts())
                .provided(change.right().conditions())
                .because(command.origin()
                        .does("runs " + command.name() + " on " + file.path() + ", and stops if that fails"))
                .because(file.inode().because())
                .because(command.by().uidCause())
                .because(
                        change.byServer()
                                ? serversRule(file)
                                : Cause.derived(
                                        command.name().equals("chmod")
                                                ? "changing a mode takes the file's owner, or root with the capability FOWNER"
                                                : "giving a file to another user or to a foreign group, or changing another's file, takes root with the capability CHOWN"))
                .cure(
                        command.origin().inImage()
                                ? "start the container as the user that it hands its files to, if the script then skips the change. Otherwise start the program itself with `command`, or change the image"
                                        + (change.byServer() ? ", and " + onServer(file) : ".")
                                : change.byServer()
                                        ? "remove the " + command.name() + ", and " + onServer(file)
                                        : "remove the " + command.name()
                                                + ", or limit it to files that the container makes itself.\nan fsGroup gives access without it, on storage that honours one.");
    }

    private static Finding ofEntrypoint(ContainerFiles container, FailedCommand.FailedHandOver handOver) {
        FileEntry file = handOver.file();
        return Finding.of(
                        DirectoryUnwritable.TYPE,
                        "the container will exit: its entrypoint may not chown " + file.path())
                .about(container, file)
                .keyedBy(By.ENTRYPOINT)
                .provided(handOver.right().conditions())
                .because(container.identity().uidCause())
                .because(Cause.assumed(
                        "started as root, image " + container.container().image() + " gives " + file.path() + " to uid "
                                + handOver.uid() + ", and stops if that fails"))
                .because(
                        handOver.byServer()
                                ? serversRule(file)
                                : Cause.written(
                                        "that takes the capability CHOWN, which is dropped",
                                        container
                                                .container()
                                                .securityContext()
                                                .mapping("capabilities")
                                                .at()))
                .cure("start the container as uid " + handOver.uid()
                        + " with runAsUser, so that the entrypoint needs no chown"
                        + (handOver.byServer() ? ", and " + onServer(file) : "."));
    }

    private static Cause serversRule(FileEntry file) {
        return file.mount().backing().is(Backing.Trait.ACCESS_POINT)
                ? Cause.derived("an EFS access point refuses every change of owner, even root's")
                : Cause.assumed("under root_squash, an NFS server treats root as an unprivileged user");
    }

    private static String onServer(FileEntry file) {
        return file.mount().backing().is(Backing.Trait.ACCESS_POINT)
                ? "if the program must own its files, "
                        + file.mount().backing().fsGroup().cure() + "."
                : "ask the storage admin to give the directory to the program's uid on the server.";
    }
}
