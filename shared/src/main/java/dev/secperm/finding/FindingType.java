package dev.secperm.finding;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every kind of finding, with the severity that it usually has. The ids are a contract. */
public enum FindingType {
    PROGRAM_REFUSES(Severity.ERROR, "a known program rejects a file's mode, owner or link"),
    FILE_UNREADABLE(Severity.ERROR, "the process cannot read a file that is mounted for it"),
    DIRECTORY_UNWRITABLE(Severity.ERROR, "the process cannot write a mount"),
    NOT_EXECUTABLE(Severity.ERROR, "a command, probe or hook runs a mounted file that it may not execute"),
    SUBPATH_MISSING(Severity.ERROR, "a subPath names no key, so a directory appears"),
    MOUNT_CONFLICT(Severity.ERROR, "a single file is mounted inside a secret or configMap mount"),
    SOURCE_MISSING(Severity.ERROR, "a Secret, ConfigMap, claim or key is not there"),
    ROOT_CONFLICT(Severity.ERROR, "runAsNonRoot, or a failed switch from root, will stop the container"),
    GROUP_WITHOUT_USER(Severity.WARNING, "the pod sets runAsGroup but no runAsUser"),
    MODE_INVALID(Severity.ERROR, "the API server rejects a mode"),
    FIELD_MISPLACED(Severity.ERROR, "a field sits where it is dropped"),
    MODE_DECIMAL(Severity.WARNING, "a decimal mode was meant as octal"),
    MODE_WIDENED(Severity.INFO, "fsGroup gives the group access that a mode withheld"),
    FSGROUP_IGNORED(Severity.WARNING, "the storage ignores fsGroup or dictates the owner"),
    REMOUNT_WIDENS(Severity.WARNING, "the next mount reopens a program's private files"),
    CHANGE_POLICY_IGNORED(Severity.INFO, "no volume heeds fsGroupChangePolicy"),
    ACCESS_DENIED(Severity.WARNING, "a failing container was refused a path, and no volume's mode explains it"),
    ADMISSION_REFUSED(Severity.ERROR, "an SCC, PSP, Pod Security level or policy refuses the pod"),
    MUTATION_CYCLE(Severity.ERROR, "mutations never settle"),
    MUTATION_UNPROVEN(Severity.WARNING, "mutations are not proved to settle"),
    MUTATION_CONFLICT(Severity.WARNING, "two mutations write different values to one field"),
    MUTATION_UNSAFE(Severity.WARNING, "the API server will reject what a mutation does"),
    POLICY_UNREACHED(Severity.WARNING, "a policy matches a kind that the webhook never receives"),
    VERB_MISSING(Severity.ERROR, "the actor lacks a verb that its apply needs"),
    ESCALATION_REFUSED(Severity.ERROR, "the actor would grant rights that it does not hold"),
    ROLE_NOT_FOUND(Severity.ERROR, "the actor may not bind a role that is not stored yet"),
    ROLE_REF_IMMUTABLE(Severity.ERROR, "an apply would change the roleRef of a binding"),
    BINDING_TO_NOBODY(Severity.WARNING, "a binding names a service account that does not exist"),
    DANGLING_ROLE_REF(Severity.WARNING, "a binding refers to a role that does not exist"),
    DEAD_RULE(Severity.WARNING, "a rule of a role matches no request"),
    ACCOUNT_OVERPRIVILEGED(Severity.WARNING, "a workload shares its account with one that needs a wider SCC or PSP");

    private final Severity severity;
    private final String summary;

    FindingType(Severity severity, String summary) {
        this.severity = severity;
        this.summary = summary;
    }

    public static @Nullable FindingType withId(String id) {
        return Arrays.stream(values())
                .filter(type -> type.id().equals(id))
                .findFirst()
                .orElse(null);
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Severity severity() {
        return severity;
    }

    public String summary() {
        return summary;
    }
}
