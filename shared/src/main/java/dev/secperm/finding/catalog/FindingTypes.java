package dev.secperm.finding.catalog;

import dev.secperm.finding.FindingType;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.admission.MutationFindings;
import dev.secperm.finding.admission.UnreachedPolicy;
import dev.secperm.finding.bindings.ApplyFindings;
import dev.secperm.finding.bindings.BindingFindings;
import dev.secperm.finding.bindings.RequestFindings;
import dev.secperm.finding.bindings.RightsLost;
import dev.secperm.finding.crash.AccessDenied;
import dev.secperm.finding.rules.ChangePolicyIgnored;
import dev.secperm.finding.rules.DataNotPersisted;
import dev.secperm.finding.rules.DirectoryNotEmpty;
import dev.secperm.finding.rules.DirectoryUnwritable;
import dev.secperm.finding.rules.FeatureUnavailable;
import dev.secperm.finding.rules.FieldMisplaced;
import dev.secperm.finding.rules.FileUnreadable;
import dev.secperm.finding.rules.FsGroupIgnored;
import dev.secperm.finding.rules.GroupWithoutUser;
import dev.secperm.finding.rules.LabelConflict;
import dev.secperm.finding.rules.ModeDecimal;
import dev.secperm.finding.rules.ModeInvalid;
import dev.secperm.finding.rules.ModeWidened;
import dev.secperm.finding.rules.MountConflict;
import dev.secperm.finding.rules.NotExecutable;
import dev.secperm.finding.rules.NotJudged;
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.finding.rules.RemountWidens;
import dev.secperm.finding.rules.RootConflict;
import dev.secperm.finding.rules.SourceMissing;
import dev.secperm.finding.rules.SubPathMissing;
import dev.secperm.finding.rules.UserUnlisted;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every kind of finding, in the order in which they are listed. */
public final class FindingTypes {
    public static final List<FindingType> ALL = List.of(
            ProgramRefuses.TYPE,
            FileUnreadable.TYPE,
            DirectoryUnwritable.TYPE,
            NotExecutable.TYPE,
            SubPathMissing.TYPE,
            MountConflict.TYPE,
            SourceMissing.TYPE,
            RootConflict.TYPE,
            UserUnlisted.TYPE,
            DataNotPersisted.TYPE,
            DirectoryNotEmpty.TYPE,
            FeatureUnavailable.TYPE,
            LabelConflict.TYPE,
            GroupWithoutUser.TYPE,
            ModeInvalid.TYPE,
            FieldMisplaced.TYPE,
            ModeDecimal.TYPE,
            ModeWidened.TYPE,
            FsGroupIgnored.TYPE,
            RemountWidens.TYPE,
            ChangePolicyIgnored.TYPE,
            AccessDenied.TYPE,
            NotJudged.TYPE,
            AdmissionFindings.REFUSED,
            MutationFindings.CYCLE,
            MutationFindings.UNPROVEN,
            MutationFindings.CONFLICT,
            MutationFindings.UNSAFE,
            UnreachedPolicy.TYPE,
            RequestFindings.FORBIDDEN,
            ApplyFindings.VERB_MISSING,
            ApplyFindings.ESCALATION_REFUSED,
            ApplyFindings.ROLE_NOT_FOUND,
            ApplyFindings.ROLE_REF_IMMUTABLE,
            BindingFindings.BINDING_TO_NOBODY,
            BindingFindings.DANGLING_ROLE_REF,
            BindingFindings.DEAD_RULE,
            BindingFindings.ACCOUNT_OVERPRIVILEGED,
            RightsLost.TYPE);

    private FindingTypes() {}

    public static @Nullable FindingType withId(String id) {
        return ALL.stream().filter(type -> type.id().equals(id)).findFirst().orElse(null);
    }
}
