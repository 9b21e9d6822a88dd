package dev.secperm.workload;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** An item of {@code volumes}. The type is the name of its source field, such as {@code secret}. */
public record Volume(String name, String type, Mapping source, Mapping node) {
    /** The type of a volume that a StatefulSet makes from a claim template; the source is that template. */
    public static final String CLAIM_TEMPLATE = "volumeClaimTemplate";

    public static final Set<String> TYPES = Set.of(
            "secret",
            "configMap",
            "downwardAPI",
            "projected",
            "emptyDir",
            "hostPath",
            "nfs",
            "csi",
            "image",
            "ephemeral",
            "persistentVolumeClaim",
            "iscsi",
            "fc",
            "flexVolume",
            "portworxVolume",
            "gitRepo",
            "awsElasticBlockStore",
            "gcePersistentDisk",
            "azureDisk",
            "azureFile",
            "cephfs",
            "rbd",
            "cinder",
            "glusterfs",
            "vsphereVolume",
            "flocker",
            "quobyte",
            "photonPersistentDisk",
            "scaleIO",
            "storageos");

    public static Volume of(Mapping node) {
        String name = node.requiredText("name", "a volume").value();
        List<String> types = new ArrayList<>();
        node.fields().forEach((field, value) -> {
            if (TYPES.contains(field) && !(value instanceof Node.Null)) {
                types.add(field);
            }
        });
        if (types.size() > 1) {
            throw new BadInputException(
                    node.at(), "volume " + name + " has more than one type: " + String.join(", ", types));
        }
        // The API server makes an emptyDir of a volume that has no source.
        String type = types.isEmpty() ? "emptyDir" : types.get(0);
        return new Volume(name, type, node.mapping(type), node);
    }
}
