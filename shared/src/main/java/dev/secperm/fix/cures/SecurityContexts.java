package dev.secperm.fix.cures;

import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Capabilities;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.rules.FailedChanges;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
                        + ", and the data that it has must allow that"));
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

    /** Each violation's mildest cure, and then each one's last. None if the pod needs something that is not allowed. */
    static List<Edit> asPolicyAsks(FixContext context) {
        List<Violation> violations = context.report().admission().remarks().refusals().stream()
                .flatMap(refusal -> refusal.violations().stream())
                .toList();
        if (violations.stream()
                .anyMatch(violation -> violation.cures().isEmpty() || !written(violation.path(), context.pod()))) {
            return List.of();
        }
        // An SCC's ids differ from one namespace to the next, so they are never written into a manifest.
        boolean byScc = context.report().admission().remarks().refusals().stream()
                .anyMatch(refusal ->
                        refusal.policy() != null && refusal.policy().kind().equals(Kind.SCC.title()));
        return (byScc ? Stream.of(true) : Stream.of(true, false))
                .map(mildest -> violations.stream()
                        .map(violation -> violation
                                .cures()
                                .get(mildest ? 0 : violation.cures().size() - 1))
                        .toList())
                .distinct()
                .filter(settings -> settings.stream().noneMatch(SecurityContexts::asksForRoot))
                .flatMap(settings -> Stream.of(settings, withShadowed(settings, context.pod()))
                        .distinct())
                .map(settings -> edit(context, settings, byScc))
                .toList();
    }

    /** Once a container's field is gone, the pod's field of that name counts, and is likely to be refused too. */
    private static List<Violation.Setting> withShadowed(List<Violation.Setting> settings, Mapping pod) {
        return Stream.concat(
                        settings.stream(),
                        settings.stream()
                                .filter(setting -> setting.value() == null)
                                .map(setting ->
                                        Pods.CONTEXT.child(setting.path().last()))
                                .filter(path -> path.in(pod) != null)
                                .map(path -> new Violation.Setting(path, null)))
                .distinct()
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

    static Edit edit(FixContext context, List<Violation.Setting> settings, boolean byScc) {
        Mapping pod = context.pod();
        for (Violation.Setting setting : settings) {
            pod = setting.path().set(pod, setting.value());
        }
        String title = settings.stream()
                .map(setting -> setting.value() == null
                        ? "remove " + setting.path().last()
                        : "set " + setting.path().last() + ": " + YamlWriter.flow(setting.value()))
                .distinct()
                .collect(Collectors.joining(", "));
        return context.edit(
                Edit.Method.POLICY_FIELDS,
                title,
                pod,
                "the containers must be able to run with the identity and the fewer rights that the policy demands",
                unprovedUser(context, settings),
                byScc && Lists.any(settings, setting -> setting.path().last().equals("runAsUser"))
                        ? "an image that works only as its own user will fail; for that, keep runAsUser and "
                                + AdmissionFindings.KEEPING_THE_USER
                        : "");
    }

    private static String unprovedUser(FixContext context, List<Violation.Setting> settings) {
        List<String> set = Lists.map(
                Lists.filter(settings, setting -> setting.value() != null),
                setting -> setting.path().last());
        String images = context.report().files().containers().stream()
                .filter(files -> files.identity().uid() == null)
                .map(files -> files.container().image())
                .distinct()
                .collect(Collectors.joining(" and "));
        return images.isEmpty() || !set.contains("runAsNonRoot") || set.contains("runAsUser")
                ? ""
                : "it assumes that the user of " + images + " is a number other than 0; else set runAsUser too";
    }

    static boolean asksForRoot(Violation.Setting setting) {
        return setting.path().last().equals("runAsUser") && setting.value() instanceof Node.Int uid && uid.value() == 0;
    }

    /** False for a field of a container that admission added. */
    static boolean written(Pointer path, Mapping pod) {
        return path.steps().size() < 3
                || !Pods.CONTAINER_LISTS.contains(path.steps().get(1))
                || new Pointer(path.steps().subList(0, 3)).in(pod) != null;
    }
}
