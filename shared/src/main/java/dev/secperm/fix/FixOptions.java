package dev.secperm.fix;

import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.IgnoreAnnotation;
import dev.secperm.manifest.Resource;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user has allowed.
 *
 * @param copyImage the image for a private copy; null for the container's own
 * @param safeOnly whether fixes that have a risk are passed over
 */
public record FixOptions(@Nullable String copyImage, boolean safeOnly, Set<FindingType> ignored, Reach reach) {
    public static final FixOptions ANY = new FixOptions(null, Set.of());

    public FixOptions(@Nullable String copyImage, Set<FindingType> ignored) {
        this(copyImage, false, ignored, Reach.ANY);
    }

    public FixOptions onlySafe() {
        return new FixOptions(copyImage, true, ignored, reach);
    }

    public FixOptions within(Reach other) {
        return new FixOptions(copyImage, safeOnly, ignored, other);
    }

    public boolean wants(Resource object, Finding finding) {
        return finding.worthFixing()
                && !ignored.contains(finding.type())
                && !IgnoreAnnotation.covers(object, finding.type());
    }
}
