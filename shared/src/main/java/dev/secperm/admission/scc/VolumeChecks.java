package dev.secperm.admission.scc;

import dev.secperm.admission.request.Violation;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Volume;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The volumes that a constraint does not allow. */
final class VolumeChecks {
    private VolumeChecks() {}

    static List<Violation> of(Mapping options, Mapping pod) {
        List<Violation> violations = new ArrayList<>();
        List<Mapping> volumes = pod.mapping("spec").mappings("volumes");
        for (int i = 0; i < volumes.size(); i++) {
            String fault = fault(options, Volume.of(volumes.get(i)), pod);
            if (fault != null) {
                violations.add(Violation.of(Pointer.of("spec", "volumes").child(i), fault));
            }
        }
        return violations;
    }

    private static @Nullable String fault(Mapping options, Volume volume, Mapping pod) {
        List<String> types = options.texts("volumes");
        // The token used to be a secret volume, so a policy that allows those still allows it.
        boolean token = volume.name().startsWith("kube-api-access-") && types.contains("secret");
        if (!token && types.stream().noneMatch(type -> type.equals("*") || type.equalsIgnoreCase(volume.type()))) {
            return volume.type() + " volumes are not allowed";
        }
        return switch (volume.type()) {
            case "hostPath" -> hostPathFault(options.mappings("allowedHostPaths"), volume, pod);
            case "flexVolume" -> driverFault(options.mappings("allowedFlexVolumes"), "driver", volume);
            case "csi" -> driverFault(options.mappings("allowedCSIDrivers"), "name", volume);
            default -> null;
        };
    }

    private static @Nullable String hostPathFault(List<Mapping> allowed, Volume volume, Mapping pod) {
        String path = UnixPaths.absolute(volume.source().text("path", ""));
        List<Mapping> covering = allowed.stream()
                .filter(entry -> UnixPaths.within(UnixPaths.absolute(entry.text("pathPrefix", "")), path))
                .toList();
        if (covering.isEmpty()) {
            return allowed.isEmpty() ? null : "host path " + path + " is not allowed";
        }
        boolean written = Pods.containers(pod).stream()
                .flatMap(container -> container.node().mappings("volumeMounts").stream())
                .anyMatch(mount -> volume.name().equals(mount.text("name")) && !mount.isTrue("readOnly"));
        return written && covering.stream().allMatch(entry -> entry.isTrue("readOnly"))
                ? "host path " + path + " must be mounted read-only"
                : null;
    }

    private static @Nullable String driverFault(List<Mapping> allowed, String field, Volume volume) {
        String driver = volume.source().text("driver", "");
        return allowed.isEmpty() || allowed.stream().anyMatch(entry -> driver.equals(entry.text(field)))
                ? null
                : "driver " + driver + " is not allowed";
    }
}
