package dev.secperm.plugin.images.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.knowledge.Glob;
import dev.secperm.knowledge.ImageName;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Mapping;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the logins for an image in a pod's pull secrets, by the kubelet's rules. */
public final class PullSecrets {
    private PullSecrets() {}

    /** The most specific first. */
    public static List<RegistryLogin> of(List<Mapping> secrets, ImageName image) {
        return secrets.stream()
                .flatMap(secret -> entries(secret).entrySet().stream())
                .filter(entry -> covers(entry.getKey(), image))
                .sorted(Map.Entry.<String, RegistryLogin>comparingByKey().reversed())
                .map(Map.Entry::getValue)
                .toList();
    }

    /** The kubelet passes over a Secret that it cannot decode. */
    private static Map<String, RegistryLogin> entries(Mapping secret) {
        Map<String, RegistryLogin> entries = new HashMap<>();
        try {
            Mapping auths = secret.text("type", "").equals("kubernetes.io/dockercfg")
                    ? value(secret, ".dockercfg")
                    : value(secret, ".dockerconfigjson").mapping("auths");
            auths.fields()
                    .keySet()
                    .forEach(key -> Optional.ofNullable(RegistryLogin.of(auths.mapping(key)))
                            .ifPresent(login -> entries.put(
                                    key.replaceFirst("^https?://", "").replaceFirst("^([^/]*)/v[12]/", "$1/"), login)));
        } catch (BadInputException | IllegalArgumentException e) {
            entries.clear();
        }
        return entries;
    }

    private static Mapping value(Mapping secret, String key) {
        return JsonReader.objectOrEmpty(secret.mapping("stringData")
                .text(
                        key,
                        new String(
                                Base64.getMimeDecoder()
                                        .decode(secret.mapping("data").text(key, "")),
                                UTF_8)));
    }

    /** The ports must be equal, each label of the host is a pattern, and the path is a prefix. */
    private static boolean covers(String key, ImageName image) {
        String[] parts = key.split("/", 2);
        String[] patterns =
                parts[0].replaceFirst("^index\\.docker\\.io$", "docker.io").split(":", 2);
        String[] names = image.location().split("/", 2)[0].split(":", 2);
        String[] labels = names[0].split("\\.", -1);
        String[] wanted = patterns[0].split("\\.", -1);
        return patterns.length == names.length
                && (names.length == 1 || names[1].equals(patterns[1]))
                && labels.length == wanted.length
                && IntStream.range(0, labels.length).allMatch(i -> Glob.matches(wanted[i], labels[i]))
                && (parts.length == 1 || image.repository().startsWith(parts[1]));
    }
}
