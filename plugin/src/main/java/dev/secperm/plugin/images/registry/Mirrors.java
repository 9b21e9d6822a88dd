package dev.secperm.plugin.images.registry;

import dev.secperm.knowledge.ImageName;
import dev.secperm.plugin.host.Failure;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;

/** Replacements for the start of image names. A node's own mirrors are not known to its cluster. */
public record Mirrors(Map<String, String> byPrefix) {
    /** Each is {@code [PREFIX=]REPLACEMENT}. Without a prefix it stands in for Docker Hub, as in Docker's own setting. */
    public static Mirrors parse(List<String> statements) {
        Map<String, String> byPrefix = new HashMap<>();
        for (String statement : statements) {
            String[] parts = (statement.contains("=") ? statement : "docker.io=" + statement).split("=", 2);
            HttpUrl url = HttpUrl.parse(parts[1].contains("://") ? parts[1] : "https://" + parts[1]);
            if (url == null
                    || !url.username().isEmpty()
                    || ImageName.parse(bare(parts[1]) + "/a").registry().isEmpty()) {
                throw Failure.usage(
                        "--registry-mirror takes [PREFIX=]HOST[/PATH] without a login, as in docker.io=mirror.example.com/hub");
            } else if (!url.isHttps() && !Reach.namesLoopback(url.host())) {
                throw Failure.usage("--registry-mirror: plain HTTP is used on loopback only");
            }
            String prefix = ImageName.parse(bare(parts[0]) + "/a/a").location();
            byPrefix.put(prefix.substring(0, prefix.length() - "/a/a".length()), bare(parts[1]));
        }
        return new Mirrors(byPrefix);
    }

    /** The longest prefix wins. */
    ImageName apply(ImageName image) {
        return byPrefix.keySet().stream()
                .filter(prefix -> (image.location() + "/").startsWith(prefix + "/"))
                .max(Comparator.comparingInt(String::length))
                .map(prefix ->
                        ImageName.parse(byPrefix.get(prefix) + image.toString().substring(prefix.length())))
                .orElse(image);
    }

    private static String bare(String name) {
        return name.replaceFirst("^https?://", "").replaceFirst("/+$", "");
    }
}
