package dev.secperm.snapshot;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A release of Kubernetes 1.x. A patch level that was not given counts as the newest. */
public record KubernetesVersion(int minor, int patch) {
    public static final KubernetesVersion NEWEST_TESTED = new KubernetesVersion(34, Integer.MAX_VALUE);
    private static final Pattern FORM = Pattern.compile("v?1\\.(\\d{1,3})(?:\\.(\\d{1,4}))?(?:[-+].*)?");

    /** Reads {@code 1.33} or a server's {@code v1.33.4-eks-1}; null for anything else. */
    public static @Nullable KubernetesVersion parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            return null;
        }
        int patch = form.group(2) == null ? Integer.MAX_VALUE : Integer.parseInt(form.group(2));
        return new KubernetesVersion(Integer.parseInt(form.group(1)), patch);
    }

    public boolean atLeast(int otherMinor) {
        return minor >= otherMinor;
    }

    public boolean atLeast(int otherMinor, int otherPatch) {
        return minor > otherMinor || (minor == otherMinor && patch >= otherPatch);
    }

    @Override
    public String toString() {
        return "1." + minor;
    }
}
