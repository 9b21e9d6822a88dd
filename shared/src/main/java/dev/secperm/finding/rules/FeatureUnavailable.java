package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.PodFiles;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.workload.PodStatus;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The pod uses a field that this Kubernetes version drops or refuses, or that its storage cannot honour. */
public final class FeatureUnavailable implements Rule {
    public static final FindingType TYPE = FindingType.of(
            "feature-unavailable",
            Severity.ERROR,
            "this Kubernetes version or this storage cannot do what a field asks");

    private static final int NEVER = Integer.MAX_VALUE;
    private static final int GIT_REPO_OFF = 33;
    private static final int GIT_REPO_LOCKED = 36;

    /** A feature gate, the first version that knows its field, and the first in which it is on. */
    private record Gate(String name, int known, int on, String effect) {}

    private static final Gate IMAGE = new Gate("ImageVolume", 31, 35, "the volume and its mounts are removed");
    private static final Gate TRUST_BUNDLE =
            new Gate("ClusterTrustBundleProjection", 29, 37, "the pod runs without the file");
    private static final Gate CERTIFICATE = new Gate("PodCertificateRequest", 34, 37, "the pod runs without the file");
    private static final Gate USER_NAMESPACES =
            new Gate("UserNamespacesSupport", 25, 33, "the pod shares the node's users");
    private static final Gate GROUPS_POLICY =
            new Gate("SupplementalGroupsPolicy", 31, 33, "the image's groups are added");
    private static final Gate LABEL_POLICY = new Gate("SELinuxChangePolicy", 32, 33, "the field is dropped");
    private static final Gate OWNERS =
            new Gate("AtomicWriteVolumeUserFields", 37, NEVER, "the files get their usual owner");
    private static final Gate DIRECTORY_MODE =
            new Gate("EmptyDirVolumeMode", 37, NEVER, "the directory is open to all");
    private static final Gate MOUNT_OPTIONS = new Gate("VolumeBindMountOptions", 37, NEVER, "the options are dropped");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        Workload workload = pod.workload();
        // A stored object still has its fields, so their gates are on.
        if (!workload.resource().stored()) {
            checkGates(pod, report);
        }
        for (VolumeState volume : pod.volumes()) {
            if (volume.volume().type().equals("gitRepo") && pod.version().atLeast(GIT_REPO_OFF) && !started(pod)) {
                report.accept(Finding.of(
                                TYPE,
                                "the pod will not start: Kubernetes " + pod.version()
                                        + " does not mount gitRepo volumes")
                        .onVolume(volume.name())
                        .at(volume.volume().source().at())
                        .provided(
                                Premise.GATE_OFF.unless(pod.version().atLeast(GIT_REPO_LOCKED), "GitRepoVolumeDriver"))
                        .because(Cause.written(
                                "volume " + volume.name() + " is a gitRepo volume, which the API server still accepts",
                                volume.volume().source().at()))
                        .cure("clone into an emptyDir in an init container."));
            }
        }
        if (workload.spec().isFalse("hostUsers")
                && (pod.version().atLeast(USER_NAMESPACES.on)
                        || workload.resource().stored())
                && !started(pod)) {
            UserNamespaces.check(pod, report);
        }
    }

    private static boolean started(PodFiles pod) {
        return Lists.any(pod.workload().containers(), container -> PodStatus.started(pod.workload(), container));
    }

    private static void checkGates(PodFiles pod, Consumer<Finding> report) {
        Mapping spec = pod.workload().spec();
        Map<Gate, Finding> found = new LinkedHashMap<>();
        gated(pod, USER_NAMESPACES, spec.isFalse("hostUsers") ? spec : Mapping.EMPTY, "hostUsers", found);
        gated(pod, GROUPS_POLICY, spec.mapping("securityContext"), "supplementalGroupsPolicy", found);
        gated(pod, LABEL_POLICY, spec.mapping("securityContext"), "seLinuxChangePolicy", found);
        for (Volume volume : Lists.filter(
                pod.workload().volumes(),
                any -> any.node() != Mapping.EMPTY && !any.type().equals(Volume.CLAIM_TEMPLATE))) {
            gated(pod, IMAGE, volume.node(), "image", found);
            for (Mapping source :
                    volume.type().equals("projected") ? volume.source().mappings("sources") : List.<Mapping>of()) {
                gated(pod, TRUST_BUNDLE, source, "clusterTrustBundle", found);
                gated(pod, CERTIFICATE, source, "podCertificate", found);
            }
            // Before the version that knows them, these are misplaced fields.
            if (pod.version().atLeast(OWNERS.known)) {
                gated(pod, DIRECTORY_MODE, volume.node().mapping("emptyDir"), "mode", found);
                gated(pod, OWNERS, volume.source(), "defaultUser", found);
                Lists.join(DeclaredMode.items(volume), DeclaredMode.projections(volume))
                        .forEach(item -> gated(pod, OWNERS, item, "user", found));
            }
        }
        if (pod.version().atLeast(MOUNT_OPTIONS.known)) {
            pod.workload()
                    .containers()
                    .forEach(container -> container
                            .mounts()
                            .forEach(mount -> gated(pod, MOUNT_OPTIONS, mount.node(), "bindMountOptions", found)));
        }
        found.values().forEach(report);
    }

    /** Each gate is reported once. */
    private static void gated(PodFiles pod, Gate gate, Mapping holder, String field, Map<Gate, Finding> found) {
        Node value = holder.get(field);
        if (value == null || pod.version().atLeast(gate.on)) {
            return;
        }
        boolean known = pod.version().atLeast(gate.known);
        String what = gate == IMAGE
                ? "the image volume " + holder.text("name", "")
                : gate == DIRECTORY_MODE ? "an emptyDir's mode" : field;
        found.putIfAbsent(
                gate,
                Finding.of(TYPE, "Kubernetes " + pod.version() + " drops " + what + ": " + gate.effect)
                        .keyedBy(gate.name)
                        .at(value.at())
                        .provided(Premise.GATE_OFF.unless(!known, gate.name))
                        .because(Cause.written(
                                known
                                        ? "the field needs the feature gate " + gate.name
                                        : "the field is unknown before 1." + gate.known,
                                value.at()))
                        .because(Cause.derived("the API server drops such a field without a warning"))
                        .cure((gate.on == NEVER
                                        ? ""
                                        : "it is on from 1." + gate.on
                                                + "; if your cluster is that new, say so with --kubernetes-version. Otherwise ")
                                + "ask the cluster's admin for the gate " + gate.name + ", or do without the field."));
    }
}
