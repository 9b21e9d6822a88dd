package dev.secperm.fix.cures;

import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of permission fields that a policy's text hints at. None of them gives a pod a right that it lacked. */
record Hardening(String clues, Mapping pod) {
    /** If the clues hold this word, every field is tried. */
    static final String EVERYTHING = "podSecurity";

    /** For a policy that wants an id, and names none. */
    static final long SOME_ID = 65_532;

    private static final List<String> IDS = List.of("runAsUser", "runAsGroup", "fsGroup", "supplementalGroups");
    private static final Mapping PROFILE = Nodes.mapping("type", "RuntimeDefault");

    /**
     * The settings that can all be made together. If either of two would satisfy the policy, the search keeps the later
     * one.
     */
    List<PolicyFields.Choice> usual() {
        return Stream.of(
                        choice("allowPrivilegeEscalation", inContainers(Nodes.of(false), "allowPrivilegeEscalation")),
                        choice("capabilities", inContainers(Nodes.of(List.of("ALL")), "capabilities", "drop")),
                        choice(
                                "privileged",
                                Lists.filter(
                                        inContainers(Nodes.of(false), "privileged"),
                                        setting -> setting.path().in(pod) == null)),
                        choice("readOnlyRootFilesystem", inContainers(Nodes.of(true), "readOnlyRootFilesystem")),
                        choice("runAsNonRoot", inContainers(Nodes.of(true), "runAsNonRoot")),
                        choice("runAsNonRoot", inPod("runAsNonRoot", Nodes.of(true))),
                        choice("seccomp", Lists.filter(inContainers(PROFILE, "seccompProfile"), this::notLocalhost)),
                        choice("seccomp", Lists.filter(inPod("seccompProfile", PROFILE), this::notLocalhost)),
                        choice("fsGroupChangePolicy", inPod("fsGroupChangePolicy", Nodes.of("OnRootMismatch"))),
                        choice(
                                "automountServiceAccountToken",
                                List.of(new Violation.Setting(
                                        Pointer.of("spec", "automountServiceAccountToken"), Nodes.of(false)))),
                        choice("readOnly", hostMounts()))
                .flatMap(List::stream)
                .toList();
    }

    /**
     * Other settings to try, each in place of the earlier choices for its fields. One check may ask for several ids at
     * once, so the ids are also tried together.
     */
    List<List<PolicyFields.Choice>> alternatives(List<Long> numbers) {
        List<List<PolicyFields.Choice>> all = new ArrayList<>();
        for (Long number : numbers) {
            IDS.forEach(field -> all.add(choice(field, inPod(field, id(field, number)))));
            all.add(IDS.stream()
                    .flatMap(field -> choice(field, inPod(field, id(field, number))).stream())
                    .toList());
            IDS.subList(0, 2).forEach(field -> all.add(choice(field, inContainers(Nodes.of(number), field))));
        }
        IDS.forEach(field -> all.add(choice(field, inPod(field, null))));
        Stream.of(0440, 0400).forEach(mode -> all.add(choice("defaultMode", secretModes(mode))));
        return Lists.filter(all, choices -> !choices.isEmpty());
    }

    private static Node id(String field, long number) {
        return Nodes.of(field.equals("supplementalGroups") ? List.of(number) : number);
    }

    private List<PolicyFields.Choice> choice(String field, List<Violation.Setting> settings) {
        List<Violation.Setting> changing =
                Lists.filter(settings, setting -> !Nodes.same(setting.path().in(pod), setting.value()));
        return !changing.isEmpty() && (clues.contains(field) || clues.contains(EVERYTHING))
                ? List.of(new PolicyFields.Choice(field, changing))
                : List.of();
    }

    private List<Violation.Setting> inContainers(Node value, String... field) {
        return Lists.map(Pods.containers(pod), container -> new Violation.Setting(container.field(field), value));
    }

    /** Sets a field of the pod, and of each container that has its own value, since that would outrank the pod's. */
    private List<Violation.Setting> inPod(String field, @Nullable Node value) {
        return Lists.join(
                List.of(new Violation.Setting(Pods.CONTEXT.child(field), value)),
                Lists.map(
                        Lists.filter(
                                Pods.containers(pod),
                                container -> container.context().has(field)),
                        container -> new Violation.Setting(container.field(field), value)));
    }

    private boolean notLocalhost(Violation.Setting setting) {
        return !setting.path().child("type").textIn(pod).equals("Localhost");
    }

    private List<Violation.Setting> hostMounts() {
        List<String> volumes = Lists.map(
                Lists.filter(pod.mapping("spec").mappings("volumes"), volume -> volume.has("hostPath")),
                volume -> volume.text("name", ""));
        return Pods.containers(pod).stream()
                .flatMap(container -> IntStream.range(
                                0, container.node().list("volumeMounts").size())
                        .mapToObj(container.path().child("volumeMounts")::child))
                .filter(mount -> volumes.contains(mount.child("name").textIn(pod)))
                .map(mount -> new Violation.Setting(mount.child("readOnly"), Nodes.of(true)))
                .toList();
    }

    private List<Violation.Setting> secretModes(int mode) {
        return IntStream.range(0, pod.mapping("spec").list("volumes").size())
                .mapToObj(i -> Pointer.of("spec", "volumes", Integer.toString(i), "secret"))
                .filter(secret -> secret.in(pod) instanceof Mapping source
                        && !(source.get("defaultMode") instanceof Node.Int own && (mode & ~own.value()) != 0))
                .map(secret -> new Violation.Setting(
                        secret.child("defaultMode"), new Node.Int(mode, "0" + Integer.toOctalString(mode), null)))
                .toList();
    }
}
