package dev.secperm.files.volumes;

import dev.secperm.manifest.Field;
import org.jspecify.annotations.Nullable;

/**
 * How the kubelet came to write a file.
 *
 * @param declared the {@code mode} or {@code defaultMode} that applies; null for the default, and where it is ignored
 * @param token whether it is a token or certificate, whose mode the kubelet may choose itself
 * @param content a ConfigMap's text, never a Secret's
 * @param contentWithheld whether it is a ConfigMap's key that a snapshot saved without its text
 * @param ownerAsked whether {@code user} or {@code defaultUser} gives it an owner, and its link too
 */
public record Projection(
        @Nullable Field<Long> declared,
        boolean token,
        @Nullable String key,
        @Nullable Field<String> content,
        boolean contentWithheld,
        boolean ownerAsked) {}
