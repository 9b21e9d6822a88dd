package dev.secperm.admission.scc;

import dev.secperm.admission.request.IdRule;
import dev.secperm.admission.request.SafeSysctls;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.workload.Pods;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What a constraint objects to in a pod that it has filled in. */
final class PolicyChecks {
    private final PodPolicy constraint;
    private final Mapping options;
    private final Mapping pod;
    private final Set<Violation> violations = new LinkedHashSet<>();

    private PolicyChecks(PodPolicy constraint, Mapping pod) {
        this.constraint = constraint;
        this.options = constraint.options();
        this.pod = pod;
    }

    static List<Violation> of(PodPolicy constraint, Mapping pod, KubernetesVersion version) {
        PolicyChecks checks = new PolicyChecks(constraint, pod);
        checks.violations.addAll(constraint.ids().check(pod));
        checks.checkPod(version);
        checks.violations.addAll(VolumeChecks.of(constraint.options(), pod));
        Pods.containers(pod).forEach(checks::checkContainer);
        return List.copyOf(checks.violations);
    }

    private void checkPod(KubernetesVersion version) {
        Mapping spec = pod.mapping("spec");
        for (String field : List.of("hostNetwork", "hostPID", "hostIPC")) {
            demand(
                    options.isTrue(field) || !spec.isTrue(field),
                    Violation.of(Pointer.of("spec", field), field + " is not allowed"));
        }
        boolean ownUsers = spec.isFalse("hostUsers");
        demand(
                ownUsers || !options.text("userNamespaceLevel", "").equals("RequirePodLevel"),
                Violation.of(Pointer.of("spec", "hostUsers"), "hostUsers must be false"));
        checkSeLinux(Pods.CONTEXT.child("seLinuxOptions"));
        checkSeccomp(Pods.CONTEXT.child("seccompProfile"), PodPolicy.seccompOfPod(pod));
        for (Mapping sysctl : Pods.context(pod).mappings("sysctls")) {
            String name = sysctl.text("name", "");
            demand(
                    !Glob.any(options.texts("forbiddenSysctls"), name)
                            && (SafeSysctls.contain(name, version.minor())
                                    || Glob.any(options.texts("allowedUnsafeSysctls"), name)),
                    Violation.of(Pods.CONTEXT.child("sysctls"), "sysctl " + name + " is not allowed"));
        }
        String runtimeClass = spec.text("runtimeClassName");
        List<String> classes = options.mapping("runtimeClass").texts("allowedRuntimeClassNames");
        demand(
                runtimeClass == null
                        || !options.has("runtimeClass")
                        || classes.contains("*")
                        || classes.contains(runtimeClass),
                Violation.of(
                        Pointer.of("spec", "runtimeClassName"), "runtime class " + runtimeClass + " is not allowed"));
    }

    private void checkContainer(Pods.Slot container) {
        Mapping context = container.context();
        demand(
                options.isTrue("privileged") || !context.isTrue("privileged"),
                Violation.of(container.field("privileged"), "privileged is not allowed"));
        demand(
                constraint.allowsEscalation() || !context.isTrue("allowPrivilegeEscalation"),
                Violation.of(container.field("allowPrivilegeEscalation"), "allowPrivilegeEscalation must be false")
                        .curedBy(false));
        demand(
                !options.isTrue("readOnlyRootFilesystem") || context.isTrue("readOnlyRootFilesystem"),
                Violation.of(container.field("readOnlyRootFilesystem"), "readOnlyRootFilesystem must be true")
                        .curedBy(true));
        List<String> procMounts = options.texts("allowedProcMountTypes");
        demand(
                constraint.scc()
                        || (procMounts.isEmpty() ? List.of("Default") : procMounts)
                                .contains(context.text("procMount", "Default")),
                Violation.of(container.field("procMount"), "this procMount is not allowed"));
        checkSeLinux(container.deciding("seLinuxOptions", pod));
        if (context.has("seccompProfile")) {
            checkSeccomp(container.field("seccompProfile"), PodPolicy.seccompOf(context));
        }
        String appArmor = PodPolicy.APP_ARMOR_CONTAINER + container.name();
        demand(
                constraint.appArmor().allow(Pods.annotations(pod).text(appArmor, "")),
                Violation.of(Pods.annotation(appArmor), "this AppArmor profile is not allowed"));
        List<String> allowed =
                Lists.join(options.texts("allowedCapabilities"), options.texts("defaultAddCapabilities"));
        for (String capability : context.mapping("capabilities").texts("add")) {
            demand(
                    allowed.contains("*") || allowed.contains(capability),
                    Violation.of(
                            container.field("capabilities", "add"), "capability " + capability + " may not be added"));
        }
        container.node().mappings("ports").forEach(port -> checkPort(container, port));
    }

    /** On the host's network, every container port is a host port. */
    private void checkPort(Pods.Slot container, Mapping port) {
        Field<Long> number = port.number(
                !port.has("hostPort") && pod.mapping("spec").isTrue("hostNetwork") ? "containerPort" : "hostPort");
        if (number != null && number.value() > 0) {
            demand(
                    options.mappings("hostPorts").stream()
                            .anyMatch(range -> IdRule.Range.of(range).holds(number.value())),
                    Violation.of(container.path().child("ports"), "host port " + number.value() + " is not allowed"));
        }
    }

    private void checkSeccomp(Pointer path, String profile) {
        demand(
                constraint.seccomp().allow(profile),
                Violation.of(
                                path,
                                profile.isEmpty()
                                        ? "a seccomp profile must be set"
                                        : "seccomp profile " + profile + " is not allowed")
                        .curedBy(null));
    }

    private void checkSeLinux(Pointer path) {
        Mapping demanded = constraint.seLinux();
        if (demanded != null) {
            demand(
                    label(demanded).equals(label(path.mappingIn(pod))),
                    Violation.of(path, "seLinuxOptions must be " + Nodes.display(demanded))
                            .curedBy(null));
        }
    }

    /** The order of a level's categories does not matter. */
    private static List<Object> label(Mapping options) {
        return List.of(
                options.text("user", ""),
                options.text("role", ""),
                options.text("type", ""),
                new TreeSet<>(List.of(options.text("level", "").split("[:,]", -1))));
    }

    private void demand(boolean met, Violation otherwise) {
        if (!met) {
            violations.add(otherwise);
        }
    }
}
