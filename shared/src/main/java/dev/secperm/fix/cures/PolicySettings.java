package dev.secperm.fix.cures;

import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Cures a refusal that says which settings it would accept, as those of Pod Security and of an SCC do. */
final class PolicySettings {
    private PolicySettings() {}

    /**
     * Proposes an edit with the mildest cure of each violation, and another with the last cure of each. There is none
     * if a violation has no cure.
     */
    static List<Edit> propose(FixContext context) {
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
                .filter(settings -> settings.stream().noneMatch(PolicySettings::asksForRoot))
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
