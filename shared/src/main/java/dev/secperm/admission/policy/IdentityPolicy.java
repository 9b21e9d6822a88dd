package dev.secperm.admission.policy;

import dev.secperm.admission.request.IdRule;
import dev.secperm.admission.request.IdRules;
import dev.secperm.admission.request.Match;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Attribution;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Schema;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Ranges for a pod's user and groups.
 *
 * @param mutates whether it fills in what is unset, rather than refuse it
 * @param denies false if it only warns, and then it changes nothing either
 * @param copyImage the image that makes a repair's copy; null for the container's own
 */
public record IdentityPolicy(
        Resource resource,
        Match match,
        IdRules rules,
        boolean mutates,
        boolean denies,
        OnBreakage onBreakage,
        @Nullable String copyImage) {
    /** What to do when a default would widen a declared mode or break a file. */
    public enum OnBreakage {
        WARN,
        DENY,
        SKIP,
        REPAIR
    }

    public static IdentityPolicy of(Resource resource) {
        Mapping spec = PolicyFields.spec(
                resource,
                "match",
                "runAsUser",
                "runAsGroup",
                "fsGroup",
                "supplementalGroups",
                "mutate",
                "enforcement",
                "onBreakage",
                "copyImage");
        for (IdField field : IdField.values()) {
            Mapping rule = Schema.only(spec.mapping(field.label()), field.label(), "rule", "ranges");
            if (spec.has(field.label())) {
                rule.requiredText("rule", field.label());
            }
            for (Mapping range : rule.mappings("ranges")) {
                if (!Schema.only(range, "a range", "min", "max").has("min")
                        || !range.has("max")
                        || IdRule.Range.of(range).max() > Integer.MAX_VALUE) {
                    throw new BadInputException(
                            range.at(), "a range needs a min and a max, of at most " + Integer.MAX_VALUE);
                }
            }
        }
        return new IdentityPolicy(
                resource,
                PolicyFields.match(spec),
                IdRules.of(spec),
                !spec.has("mutate") || spec.isTrue("mutate"),
                Schema.choice(spec, "enforcement", "Deny", "Warn").equals("Deny"),
                OnBreakage.valueOf(Schema.choice(spec, "onBreakage", "Warn", "Deny", "Skip", "Repair")
                        .toUpperCase(Locale.ROOT)),
                spec.text("copyImage", "").isBlank() ? null : spec.text("copyImage"));
    }

    public ObjectRef ref() {
        return resource.ref();
    }

    /** A Windows pod may set no uid or gid, so only the rule MustRunAsNonRoot applies to it. */
    IdentityPolicy forWindows() {
        IdRule user = rules.user().is(IdRule.Strategy.MUST_RUN_AS_NON_ROOT) ? rules.user() : IdRule.ANY;
        return new IdentityPolicy(
                resource,
                match,
                new IdRules(user, IdRule.ANY, IdRule.ANY, IdRule.ANY),
                mutates,
                denies,
                onBreakage,
                copyImage);
    }

    boolean governs(Review review) {
        return match.takesRequest(review) && review.applies(match.takesObject(review), ref(), mutates);
    }

    Attribution attribution(IdField field) {
        String others = "mutate: false, make its rule MayRunAs, or add this namespace to its match.excludedNamespaces";
        // Only an fsGroup changes a file's mode, which is what a private copy undoes.
        if (field == IdField.FS_GROUP && onBreakage != OnBreakage.REPAIR) {
            return Attribution.to(
                    resource, "set onBreakage: Repair (for a private copy of the file) or Skip, set " + others);
        }
        return Attribution.to(resource, (field.extraGroup() ? "set onBreakage: Skip or " : "set ") + others);
    }
}
