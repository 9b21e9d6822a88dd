package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Confidential;
import java.util.Locale;

/** A fix in the published JSON shape. */
public final class FixJson {
    private FixJson() {}

    public static Mapping of(Fix fix, boolean applied) {
        Finding.Place place = fix.finding().place();
        return Nodes.mapping(
                "finding",
                fix.finding().type().id(),
                "object",
                fix.before().ref(),
                "apiVersion",
                fix.before().apiVersion(),
                "container",
                Nodes.of(place.container()),
                "path",
                Nodes.of(place.path()),
                "summary",
                fix.title(),
                "safe",
                fix.safe(),
                "costs",
                fix.costs(),
                "applied",
                applied,
                "patch",
                Nodes.of(Lists.any(fix.changes(), Confidential::disclosedBy) ? null : Difference.patch(fix.changes())));
    }

    public static Mapping of(ApplyFix fix, boolean applied) {
        return Nodes.mapping(
                "way",
                fix.way().name().toLowerCase(Locale.ROOT),
                "summary",
                fix.title(),
                "safe",
                fix.safe(),
                "costs",
                fix.costs(),
                "applied",
                applied,
                "objects",
                fix.objects().stream().map(Resource::ref).toList(),
                "manifests",
                fix.way() == ApplyFix.Way.REORDER
                        ? null
                        : fix.objects().stream().map(Resource::body).toList());
    }
}
