package dev.secperm.fix.cures;

import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Capabilities;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.rules.FailedChanges;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.List;

/** Changes who a container runs as, and what it may do. */
final class SecurityContexts {
    private SecurityContexts() {}

    static List<Edit> groupPerContainer(FixContext context) {
        Pointer group = Pods.CONTEXT.child("runAsGroup");
        Mapping pod = group.set(context.pod(), null);
        for (Pods.Slot container : Pods.containers(pod)) {
            pod = container.context().has("runAsGroup")
                    ? pod
                    : container.field("runAsGroup").set(pod, group.in(context.pod()));
        }
        return List.of(context.edit(Edit.Method.CORRECTION, "move runAsGroup to each container", pod));
    }

    static List<Edit> imagesUser(FixContext context) {
        Pods.Slot container = context.container();
        ContainerFiles files = context.files();
        Long uid = files == null ? null : files.serviceUid();
        if (container == null || uid == null) {
            return List.of();
        }
        return List.of(context.edit(
                Edit.Method.USER,
                "set runAsUser to " + uid + ", the uid that this image is made for",
                container.field("runAsUser").set(context.pod(), Nodes.of(uid)),
                "container " + container.name() + " runs as uid " + uid
                        + ", and its existing data must be accessible to that uid"));
    }

    /** An entrypoint that switches from root to another user leaves the pod's groups behind. Started as that user, it keeps them. */
    static List<Edit> entrypointsUser(FixContext context) {
        ContainerFiles files = context.files();
        return files != null && opener(files, context) != files.identity() ? imagesUser(context) : List.of();
    }

    static List<Edit> withoutHandOver(FixContext context) {
        ContainerFiles files = context.files();
        boolean alters = files != null
                && files.dropped() != null
                && Lists.any(
                        files.uses(),
                        use -> use.need() == FileUse.Need.ALTER
                                && use.path().equals(context.finding().place().path()));
        return alters || context.finding().detail() == FailedChanges.By.ENTRYPOINT ? imagesUser(context) : List.of();
    }

    /** An image's files suit the user that it is made for. A user that a policy has assigned cannot be changed. */
    static List<Edit> forImageFile(FixContext context) {
        ContainerFiles files = context.files();
        return files != null
                        && files.image().wasRead()
                        && context.finding().place().volume() == null
                        && !(files.identity().uidCause().source() instanceof Attribution)
                ? imagesUser(context)
                : List.of();
    }

    /** This is the one capability that is ever offered: every restricted policy allows it, and it opens only the low ports. */
    static List<Edit> lowPorts(FixContext context) {
        Pods.Slot container = context.container();
        return container == null || !context.finding().detail().equals(List.of(Capabilities.LOW_PORTS))
                ? List.of()
                : List.of(context.edit(
                        Edit.Method.CAPABILITY,
                        "add NET_BIND_SERVICE to the container's capabilities",
                        FixContext.splice(
                                context.pod(),
                                container.field("capabilities", "add"),
                                Integer.MAX_VALUE,
                                0,
                                List.of(Nodes.of(Capabilities.LOW_PORTS))),
                        "the container may listen on ports below 1024"));
    }

    /** A file that an init container makes belongs to that container's user. */
    static List<Edit> makerAsReader(FixContext context) {
        ContainerFiles reader = context.files();
        FileEntry file = context.file();
        Long uid = reader == null ? null : opener(reader, context).uid();
        String maker = file == null ? null : file.mount().volume().writer();
        if (uid == null || uid == 0 || maker == null) {
            return List.of();
        }
        return Pods.containers(context.pod()).stream()
                .filter(slot -> slot.name().equals(maker))
                .map(slot -> context.edit(
                        Edit.Method.USER,
                        "set runAsUser to " + uid + " in init container " + maker + " too",
                        slot.field("runAsUser").set(context.pod(), Nodes.of(uid)),
                        "init container " + maker + " must be able to do its work as uid " + uid))
                .toList();
    }

    /** Who opens the finding's file: the container's user, or the one that its entrypoint switches to. */
    private static Identity opener(ContainerFiles files, FixContext context) {
        return files.uses().stream()
                .filter(use -> use.path().equals(context.finding().place().path()))
                .map(FileUse::by)
                .filter(user -> user != files.identity())
                .findFirst()
                .orElse(files.identity());
    }
}
