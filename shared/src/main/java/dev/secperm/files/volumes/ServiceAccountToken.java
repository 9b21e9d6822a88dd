package dev.secperm.files.volumes;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Mapping;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Container;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Volume;
import dev.secperm.workload.VolumeMount;
import dev.secperm.workload.Workload;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The volume and mount that the API server adds to a new pod for its service account. */
public final class ServiceAccountToken {
    public static final String VOLUME = "kube-api-access";
    private static final String PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
    private static final Mapping SOURCE = JsonReader.object("""
            {"sources": [
              {"serviceAccountToken": {"path": "token"}},
              {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
              {"downwardAPI": {"items": [{"path": "namespace"}]}}]}
            """.getBytes(StandardCharsets.UTF_8));

    private static final Volume ADDED = new Volume(VOLUME + "-auto", "projected", SOURCE, Mapping.EMPTY);

    private ServiceAccountToken() {}

    /** The pod with the token mounted wherever admission would mount it. */
    public static Workload mountInto(Workload workload, Snapshot snapshot) {
        if (workload.stored() || !Pods.getsToken(workload.pod(), workload.namespace(), snapshot)) {
            return workload;
        }
        List<Volume> existing =
                Lists.filter(workload.volumes(), any -> any.name().startsWith(VOLUME + "-"));
        Volume volume = existing.isEmpty() ? ADDED : existing.get(0);
        VolumeMount mount = new VolumeMount(volume.name(), PATH, null, true, Mapping.EMPTY);
        List<Container> containers = Lists.map(workload.containers(), container -> mountInto(container, mount));
        List<Volume> volumes =
                volume.node() == Mapping.EMPTY ? Lists.plus(workload.volumes(), volume) : workload.volumes();
        return new Workload(
                workload.resource(), workload.template(), workload.pod(), workload.security(), containers, volumes);
    }

    private static Container mountInto(Container container, VolumeMount token) {
        if (container.role() == Container.Role.EPHEMERAL
                || Lists.any(container.mounts(), mount -> mount.path().equals(PATH))) {
            return container;
        }
        return new Container(
                container.name(),
                container.role(),
                container.image(),
                Lists.plus(container.mounts(), token),
                container.node());
    }
}
