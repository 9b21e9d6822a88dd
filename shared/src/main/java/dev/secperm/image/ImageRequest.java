package dev.secperm.image;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.List;

/**
 * An image, as one container gets it.
 *
 * @param running the {@code imageID} in a pod's status; empty if there is none
 * @param node the node that the pod is on; empty if there is none
 * @param architecture the one that the pod selects; empty if it selects none
 */
public record ImageRequest(
        String reference,
        String running,
        String node,
        String architecture,
        String namespace,
        List<String> pullSecrets) {
    public static ImageRequest of(Workload workload, Container container) {
        Mapping spec = workload.spec();
        List<String> secrets = Lists.map(spec.mappings("imagePullSecrets"), secret -> secret.text("name", ""));
        Mapping status = workload.statusOf(container);
        return new ImageRequest(
                container.image(),
                status.text("imageID", ""),
                spec.text("nodeName", ""),
                spec.mapping("nodeSelector").get("kubernetes.io/arch") instanceof Node.Text label ? label.value() : "",
                secrets.isEmpty() ? "" : workload.namespace(),
                secrets);
    }
}
