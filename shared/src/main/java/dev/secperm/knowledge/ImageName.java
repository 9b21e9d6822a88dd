package dev.secperm.knowledge;

import dev.secperm.evidence.Truth;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;

/** An image reference. Docker Hub's registry is empty; so is a digest that is not given, and the tag of an image named by digest alone. */
public record ImageName(String registry, String repository, String tag, String digest) {
    private static final Set<String> DOCKER_HUB = Set.of("docker.io", "index.docker.io", "registry-1.docker.io");

    public static ImageName parse(String reference) {
        int digest = reference.indexOf('@');
        String name = digest < 0 ? reference : reference.substring(0, digest);
        String tag = digest < 0 ? "latest" : "";
        int colon = name.lastIndexOf(':');
        if (colon > name.lastIndexOf('/')) {
            tag = name.substring(colon + 1);
            name = name.substring(0, colon);
        }
        String host = name.substring(0, Math.max(0, name.indexOf('/')));
        boolean hasRegistry = host.contains(".")
                || host.contains(":")
                || host.equals("localhost")
                || !host.equals(host.toLowerCase(Locale.ROOT));
        String repository = hasRegistry ? name.substring(host.length() + 1) : name;
        String registry = hasRegistry && !DOCKER_HUB.contains(host) ? host : "";
        boolean official = registry.isEmpty() && !repository.contains("/");
        return new ImageName(
                registry,
                official ? "library/" + repository : repository,
                tag,
                digest < 0 ? "" : reference.substring(digest + 1));
    }

    public String lastSegment() {
        return repository.substring(repository.lastIndexOf('/') + 1);
    }

    /** The same as {@code lastSegment().equals(segment)}, without allocating a string. */
    public boolean endsIn(String segment) {
        int start = repository.length() - segment.length();
        return repository.endsWith(segment) && (start == 0 || repository.charAt(start - 1) == '/');
    }

    /** Whether the tag starts with a version of at least this one; unknown if it gives too little of a version. */
    public Truth atLeast(String version) {
        String[] wanted = version.split("\\.", -1);
        String[] parts =
                tag.replaceFirst("^v", "").replaceFirst("(?s)[^0-9.].*", "").split("\\.", -1);
        for (int i = 0; i < wanted.length; i++) {
            if (i >= parts.length || parts[i].isEmpty()) {
                boolean anyLaterPartWillDo = Arrays.stream(wanted).skip(i).allMatch("0"::equals);
                return anyLaterPartWillDo ? Truth.YES : Truth.UNKNOWN;
            }
            int order = new BigInteger(parts[i]).compareTo(new BigInteger(wanted[i]));
            if (order != 0) {
                return Truth.of(order > 0);
            }
        }
        return Truth.YES;
    }

    /** The registry and the repository. */
    public String location() {
        return (registry.isEmpty() ? "docker.io" : registry) + "/" + repository;
    }

    @Override
    public String toString() {
        return location() + (tag.isEmpty() ? "" : ":" + tag) + (digest.isEmpty() ? "" : "@" + digest);
    }
}
