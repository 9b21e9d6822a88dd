package dev.secperm.engine;

import dev.secperm.admission.policy.Breakage;
import dev.secperm.files.FileModel;
import dev.secperm.files.identity.ImageUsers;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.rules.Rules;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Tells an IdentityPolicy what the file model makes of a pod. */
public record FileBreakage(Snapshot snapshot, ImageUsers imageUsers) implements Breakage {
    @Override
    public Map<String, Harm> in(Resource pod) {
        Map<String, Harm> harms = new LinkedHashMap<>();
        Rules.check(FileModel.predict(Objects.requireNonNull(Workload.of(pod)), snapshot, imageUsers, Map.of()))
                .stream()
                .filter(finding -> finding.severity() != Severity.INFO && finding.type() != FindingType.FSGROUP_IGNORED)
                .forEach(finding -> harms.putIfAbsent(finding.key(), new Harm(finding.line(), finding.gravity())));
        return harms;
    }
}
