package dev.secperm.admission.podsecurity;

import dev.secperm.admission.request.SafeSysctls;
import dev.secperm.admission.request.Violation;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The checks of the baseline level. Under {@code restricted}, those that a stricter one replaces are left out. */
record Baseline(Mapping pod, int minor, boolean restricted) {
    private static final Set<String> CAPABILITIES = Set.of(
            "AUDIT_WRITE",
            "CHOWN",
            "DAC_OVERRIDE",
            "FOWNER",
            "FSETID",
            "KILL",
            "MKNOD",
            "NET_BIND_SERVICE",
            "SETFCAP",
            "SETGID",
            "SETPCAP",
            "SETUID",
            "SYS_CHROOT");
    private static final Set<String> SELINUX_TYPES = Set.of("", "container_t", "container_init_t", "container_kvm_t");
    private static final List<Pointer> HANDLERS = List.of(
            Pointer.of("livenessProbe"),
            Pointer.of("readinessProbe"),
            Pointer.of("startupProbe"),
            Pointer.of("lifecycle", "postStart"),
            Pointer.of("lifecycle", "preStop"));

    List<Violation> violations() {
        List<Violation> found = new ArrayList<>();
        checkPod(found);
        checkAnnotations(found);
        checkContext(Pods.CONTEXT, found);
        for (Pods.Slot container : Pods.containers(pod)) {
            checkContext(container.field(), found);
            checkContainer(container, found);
            checkHostAccess(container, found);
        }
        return found;
    }

    private static boolean confined(Mapping profile) {
        return List.of("RuntimeDefault", "Localhost").contains(profile.text("type", ""));
    }

    /** From 1.35, some checks spare a pod that has a user namespace of its own. */
    static boolean ownUsers(Mapping pod, int minor) {
        return minor >= 35 && pod.mapping("spec").isFalse("hostUsers");
    }

    private void checkPod(List<Violation> found) {
        Mapping spec = pod.mapping("spec");
        Stream.of("hostNetwork", "hostPID", "hostIPC")
                .filter(spec::isTrue)
                .forEach(field -> found.add(Violation.of(Pointer.of("spec", field), field + " is not allowed")));
        List<Mapping> volumes = spec.mappings("volumes");
        for (int i = 0; i < volumes.size() && !restricted; i++) {
            if (volumes.get(i).has("hostPath")) {
                found.add(Violation.of(Pointer.of("spec", "volumes").child(i), "hostPath volumes are not allowed"));
            }
        }
        Pods.context(pod).mappings("sysctls").stream()
                .map(sysctl -> sysctl.text("name", ""))
                .filter(name -> !SafeSysctls.contain(name, minor))
                .forEach(name ->
                        found.add(Violation.of(Pods.CONTEXT.child("sysctls"), "sysctl " + name + " is not allowed")));
    }

    private void checkAnnotations(List<Violation> found) {
        Mapping annotations = Pods.annotations(pod);
        for (String name : annotations.fields().keySet()) {
            boolean appArmor = name.startsWith("container.apparmor.security.beta.kubernetes.io/");
            boolean seccomp = minor < 19
                    && (name.equals("seccomp.security.alpha.kubernetes.io/pod")
                            || name.startsWith("container.seccomp.security.alpha.kubernetes.io/"));
            if ((appArmor || seccomp)
                    && !annotations
                            .text(name, "")
                            .matches(
                                    appArmor
                                            ? "|runtime/default|localhost/.*"
                                            : "(runtime|docker)/default|localhost/.*")) {
                found.add(Violation.of(
                                Pods.annotation(name),
                                "this " + (appArmor ? "AppArmor" : "seccomp") + " profile is not allowed")
                        .curedBy("runtime/default"));
            }
        }
    }

    private void checkContext(Pointer path, List<Violation> found) {
        Mapping context = path.mappingIn(pod);
        for (String field : minor >= 19 ? List.of("appArmorProfile", "seccompProfile") : List.of("appArmorProfile")) {
            if (context.has(field) && !confined(context.mapping(field))) {
                found.add(Violation.of(path.child(field), field + " must be RuntimeDefault or Localhost")
                        .curedBy(Nodes.mapping("type", "RuntimeDefault")));
            }
        }
        Mapping seLinux = context.mapping("seLinuxOptions");
        String type = seLinux.text("type", "");
        if (!(seLinux.text("user", "") + seLinux.text("role", "")).isEmpty()
                || !(SELINUX_TYPES.contains(type) || (minor >= 31 && type.equals("container_engine_t")))) {
            found.add(Violation.of(
                    path.child("seLinuxOptions"), "seLinuxOptions may set no user or role, and only a container type"));
        }
        if (context.mapping("windowsOptions").isTrue("hostProcess")) {
            found.add(Violation.of(path.child("windowsOptions"), "hostProcess is not allowed"));
        }
    }

    private void checkContainer(Pods.Slot container, List<Violation> found) {
        Mapping context = container.context();
        if (context.isTrue("privileged")) {
            found.add(Violation.of(container.field("privileged"), "privileged is not allowed"));
        }
        if (!context.text("procMount", "Default").equals("Default") && (restricted || !ownUsers(pod, minor))) {
            found.add(Violation.of(container.field("procMount"), "procMount must be Default"));
        }
        if (!restricted || minor < 22) {
            context.mapping("capabilities").texts("add").stream()
                    .filter(name -> !CAPABILITIES.contains(name))
                    .forEach(name -> found.add(Violation.of(
                            container.field("capabilities", "add"), "capability " + name + " may not be added")));
        }
    }

    private void checkHostAccess(Pods.Slot container, List<Violation> found) {
        if (container.node().mappings("ports").stream()
                .anyMatch(port -> port.get("hostPort") instanceof Node.Int number && number.value() != 0)) {
            found.add(Violation.of(container.path().child("ports"), "hostPort is not allowed"));
        }
        for (Pointer handler : minor >= 34 ? HANDLERS : List.<Pointer>of()) {
            Stream.of("httpGet", "tcpSocket")
                    .map(handler::child)
                    .filter(action ->
                            !action.mappingIn(container.node()).text("host", "").isEmpty())
                    .forEach(action -> found.add(Violation.of(
                            container.path().resolve(action).child("host"), "a probe or hook may not name a host")));
        }
    }
}
