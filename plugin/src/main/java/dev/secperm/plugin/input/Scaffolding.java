package dev.secperm.plugin.input;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a kustomization or chart that are not manifests, such as Chart.yaml and patches. */
final class Scaffolding {
    private static final Pattern KUSTOMIZATION = Pattern.compile("kustomization\\.ya?ml");

    private Scaffolding() {}

    /** Each such child of a folder, with what it is. */
    static Map<Path, String> among(List<Path> children, Path here) {
        Map<Path, String> found = new HashMap<>();
        for (Path child : children) {
            String name = String.valueOf(child.getFileName());
            if (name.equals("Chart.yaml")) {
                Stream.of(name, "templates", "charts", "ci")
                        .forEach(part -> found.put(
                                child.resolveSibling(part).normalize(),
                                "part of a chart; --chart judges what it renders"));
            } else if (KUSTOMIZATION.matcher(name).matches() && !isFlux(read(here.resolve(child)))) {
                found.put(child.normalize(), "a kustomization; -k judges what it builds");
                patches(child, read(here.resolve(child)))
                        .forEach(patch -> found.put(patch, "a patch of the kustomization"));
            }
        }
        return found;
    }

    /** Flux has a kind of the same name, which is an object like any other. */
    private static boolean isFlux(Mapping file) {
        return Nodes.display(file.get("apiVersion")).contains("fluxcd.io");
    }

    private static List<Path> patches(Path file, Mapping kustomization) {
        try {
            return Stream.concat(
                            kustomization.texts("patchesStrategicMerge").stream(),
                            kustomization.mappings("patches").stream().map(patch -> patch.text("path", "")))
                    .filter(name -> !name.isEmpty() && !name.contains("\n"))
                    .map(name -> file.resolveSibling(name).normalize())
                    .toList();
        } catch (BadInputException | InvalidPathException e) {
            // Only kustomize can say whether its file is valid.
            return List.of();
        }
    }

    private static Mapping read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Documents.read(file.toString(), InputFiles.bytes(in)).nodes().stream()
                    .filter(Mapping.class::isInstance)
                    .map(Mapping.class::cast)
                    .findFirst()
                    .orElse(Mapping.EMPTY);
        } catch (IOException e) {
            return Mapping.EMPTY;
        }
    }
}
