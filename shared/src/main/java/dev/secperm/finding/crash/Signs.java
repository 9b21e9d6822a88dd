package dev.secperm.finding.crash;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.Sign;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.bindings.ApplyFindings;
import dev.secperm.finding.rules.FeatureUnavailable;
import dev.secperm.finding.rules.ModeInvalid;
import dev.secperm.finding.rules.RootConflict;
import dev.secperm.finding.rules.UserUnlisted;
import dev.secperm.manifest.Field;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns messages that name no file, such as a refusal by Pod Security, into findings. If exactly one finding of that
 * type was predicted, the message confirms it instead.
 */
public final class Signs {
    private Signs() {}

    public static FindingType typeOf(Sign sign) {
        return switch (sign.type()) {
            case POD_SECURITY, SCC, PSP, WEBHOOK, POLICY -> AdmissionFindings.REFUSED;
            case MODE -> ModeInvalid.TYPE;
            case ROOT -> RootConflict.TYPE;
            case UNLISTED_USER -> UserUnlisted.TYPE;
            case ID_MAPPING -> FeatureUnavailable.TYPE;
            case ROLE_REF -> ApplyFindings.ROLE_REF_IMMUTABLE;
            case ROLE_NOT_FOUND -> ApplyFindings.ROLE_NOT_FOUND;
        };
    }

    public static List<Finding> addTo(
            List<Finding> predicted, Workload workload, KubernetesVersion version, CrashEvidence evidence) {
        List<Finding> findings = new ArrayList<>(predicted);
        evidence.byContainer().values().stream()
                .flatMap(messages -> messages.signs().stream())
                .forEach(sign -> {
                    List<Finding> alike = Lists.filter(findings, finding -> finding.type() == typeOf(sign));
                    if (alike.isEmpty()) {
                        findings.add(0, sign.type() == Sign.Type.MODE ? ofMode(sign, workload, version) : alone(sign));
                    } else if (alike.size() == 1) {
                        findings.set(
                                findings.indexOf(alike.get(0)), alike.get(0).confirmed(Severity.ERROR, sign.cause()));
                    }
                });
        return findings;
    }

    public static Finding alone(Sign sign) {
        return draft(sign)
                .cure(
                        switch (sign.type()) {
                            case POD_SECURITY, SCC, PSP, WEBHOOK, POLICY ->
                                "to have secperm replay the refusal, give it the workload, and add --live or pass the policies in --given.";
                            case MODE ->
                                sign.detail().matches("[0-7]{1,3}")
                                        ? "write the mode in decimal, as " + Integer.parseInt(sign.detail(), 8)
                                                + ", which every client reads alike."
                                        : "write a mode between 0 and 0777.";
                            case ROOT -> "set runAsUser to a uid other than 0 that the image can run as.";
                            case UNLISTED_USER ->
                                "run as a uid that the image lists, or mount an /etc/passwd that lists this one.";
                            case ID_MAPPING ->
                                "use storage that has idmapped mounts, which NFS lacks, or leave out hostUsers: false.";
                            case ROLE_REF -> "give the binding a new name, or delete the old one first.";
                            case ROLE_NOT_FOUND ->
                                "apply the role before its binding. The server gives the same message to a user who may not bind the role.";
                        });
    }

    /** A client that follows YAML 1.2 reads 0600 as six hundred. */
    private static Finding ofMode(Sign sign, Workload workload, KubernetesVersion version) {
        for (Volume volume : workload.volumes()) {
            for (Field<Long> mode : DeclaredMode.allOf(volume, version)) {
                if (mode.spelling().equals("0" + sign.detail())) {
                    return draft(sign)
                            .onVolume(volume.name())
                            .at(mode.at())
                            .because(Cause.written(
                                    "kubectl reads this as octal, but the client that sent it did not", mode))
                            .cure("write it in decimal, as " + mode.value() + ", which every client reads alike.");
                }
            }
        }
        return alone(sign);
    }

    private static Finding.Draft draft(Sign sign) {
        return Finding.of(typeOf(sign), typeOf(sign).summary())
                .severity(Severity.ERROR)
                .keyedBy(sign.type())
                .because(sign.cause());
    }
}
