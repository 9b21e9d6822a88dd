package dev.secperm.admission.scc;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;

/** How much an SCC or PSP allows, on one scale, so that the least of several can be told. */
public final class Permissiveness {
    /** From this width on, a policy gives access to the node. */
    public static final int HOST_ACCESS = 200_000;

    private Permissiveness() {}

    /** OpenShift's own points, which leave the host's processes out of account. */
    public static int of(Resource policy) {
        Mapping scc = policy.kind() == Kind.SCC ? policy.body() : asScc(policy.spec());
        return Sccs.points(policy.withBody(scc))
                + (scc.isTrue("allowHostPID") || scc.isTrue("allowHostIPC") ? HOST_ACCESS : 0);
    }

    private static Mapping asScc(Mapping psp) {
        return psp.with("allowPrivilegedContainer", psp.get("privileged"))
                .with("allowHostNetwork", psp.get("hostNetwork"))
                .with("allowHostPID", psp.get("hostPID"))
                .with("allowHostIPC", psp.get("hostIPC"))
                .with("allowHostPorts", Nodes.of(!psp.list("hostPorts").isEmpty()))
                .with(
                        "runAsUser",
                        Nodes.mapping("type", psp.mapping("runAsUser").get("rule")))
                .with(
                        "seLinuxContext",
                        Nodes.mapping("type", psp.mapping("seLinux").get("rule")));
    }
}
