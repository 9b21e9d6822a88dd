package dev.secperm.source.gitops;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.source.Disk;
import dev.secperm.source.RenderException;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folders that Flux's sources stand for. */
record FluxSources(Declaration declared) {
    String folder(Mapping reference, String path) {
        String kind = reference.text("kind", "GitRepository");
        String name = reference.text("name", "");
        Resource source = declared.find(kind, reference);
        String address = source == null || name.equals(Checkout.BOOTSTRAP)
                ? ""
                : source.spec().text("url", "");
        if (kind.equals("ExternalArtifact")) {
            return inArtifact(name, Disk.clean("./" + path));
        } else if (!kind.equals("GitRepository") && !name.equals(Checkout.BOOTSTRAP)) {
            throw new RenderException("its source is " + kind + " " + name + ", which is not this repository");
        }
        return declared.checkout().folder(address, path, declared.draft().disk());
    }

    /** An ArtifactGenerator copies folders of a repository into an artifact. */
    private String inArtifact(String name, String path) {
        for (Resource generator : declared.all("ArtifactGenerator")) {
            List<Mapping> copies = generator.spec().mappings("artifacts").stream()
                    .filter(artifact -> name.equals(artifact.text("name")))
                    .flatMap(artifact -> artifact.mappings("copy").stream())
                    .sorted(Comparator.comparingInt(copy -> -copy.text("to", "").length()))
                    .toList();
            for (Mapping copy : copies) {
                Matcher from = Pattern.compile("@([^/]+)/([^*]*)(\\*\\*)?").matcher(copy.text("from", ""));
                String to = Disk.clean(copy.text("to", "").replaceFirst("^@artifact", "."));
                if (from.matches() && Disk.holds(to, path)) {
                    Mapping source = generator.spec().mappings("sources").stream()
                            .filter(entry -> from.group(1).equals(entry.text("alias"))
                                    && !"ExternalArtifact".equals(entry.text("kind")))
                            .findFirst()
                            .orElseThrow(() -> unknownArtifact(name));
                    return folder(source, from.group(2) + "/" + (to.equals(".") ? path : path.substring(to.length())));
                }
            }
        }
        throw unknownArtifact(name);
    }

    private static RenderException unknownArtifact(String name) {
        return new RenderException("its source is ExternalArtifact " + name + ", whose content is not known");
    }
}
