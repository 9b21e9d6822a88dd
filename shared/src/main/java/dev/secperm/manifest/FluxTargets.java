package dev.secperm.manifest;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts objects into the {@code targetNamespace} of the Flux Kustomization that applies their folder. */
public final class FluxTargets {
    private record Target(Resource kustomization, String folder, String namespace) {
        /** The path is from the repository's root, which may lie above or below the place where the input starts. */
        boolean covers(Resource object) {
            return object != kustomization && ("/" + object.file().replace('\\', '/')).contains(folder);
        }
    }

    private FluxTargets() {}

    public static boolean isKustomization(Resource object) {
        return object.ref().kind().equals("Kustomization")
                && object.apiVersion().startsWith("kustomize.toolkit.fluxcd.io/");
    }

    /** The Kustomizations may be among the objects, or among the others. */
    public static List<Resource> place(List<Resource> objects, List<Resource> others) {
        List<Target> targets = Stream.concat(objects.stream(), others.stream())
                .filter(FluxTargets::isKustomization)
                .map(FluxTargets::target)
                .toList();
        return targets.isEmpty()
                ? objects
                : objects.stream().map(object -> place(object, targets)).toList();
    }

    private static Target target(Resource kustomization) {
        String path = Objects.toString(Nodes.scalar(Pointer.of("spec", "path").in(kustomization.body())), "");
        String folder = Stream.of(path.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .map(part -> part + "/")
                .collect(Collectors.joining("", "/", ""));
        return new Target(
                kustomization,
                folder,
                Pointer.of("spec", "targetNamespace").in(kustomization.body()) instanceof Node.Text name
                        ? Placeholders.withDefaults(name.value())
                        : "");
    }

    /** The longest path decides. Where several Kustomizations apply one folder to different namespaces, none does. */
    private static Resource place(Resource object, List<Target> targets) {
        List<Target> covering =
                targets.stream().filter(target -> target.covers(object)).toList();
        int longest = covering.stream()
                .mapToInt(target -> target.folder.length())
                .max()
                .orElse(0);
        List<String> namespaces = covering.stream()
                .filter(target -> target.folder.length() == longest)
                .map(Target::namespace)
                .distinct()
                .toList();
        boolean moves = namespaces.size() == 1
                && !namespaces.get(0).isEmpty()
                && !object.ref().namespace().isEmpty()
                && !object.stored()
                && !isKustomization(object);
        return moves ? object.inNamespace(namespaces.get(0)) : object;
    }
}
