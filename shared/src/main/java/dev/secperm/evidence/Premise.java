package dev.secperm.evidence;

import java.util.List;

/** The kinds of thing that secperm may have to suppose. */
public enum Premise {
    USUAL_UID("the image runs as its usual uid %s"),
    USUAL_USER("the image has its usual user"),
    LISTED_UID("the image gives uid %s the group %s"),
    UNLISTED_UID("the image's /etc/passwd does not list uid %s"),
    IMAGE_OUTSIDE_GROUP_0("the image's user is outside group 0"),
    IMAGE_NOT_ROOT("the image does not run as root"),
    IMAGE_ROOT("the image runs as root"),
    SWITCHES_USER("the image starts as root and switches to uid %s, as it usually does"),
    RUNS_FIRST_ARGUMENT("the image's entrypoint runs its first argument"),
    NOT_MADE_BY_IMAGE("the image does not make it"),
    VARIABLE_UNSET("%s does not set %s"),
    FIRST_RUN("its volumes are still empty"),
    NO_DATABASE_YET("no database is there yet"),
    FOREIGN_FILE("some file there does not belong to %s yet"),
    LEFT_TO_SCRIPT("%s, which runs as root before that, changes no mode or owner"),
    WRITES_THERE("the program writes there"),
    NEEDS_HOME("%s is not told of another place for its files"),
    MEANT_FOR_DATA("%s is meant for that data"),
    SCRIPT_GETS_THERE("the script gets that far"),
    SCRIPT_MINDS("the script gets that far, and minds the failure"),
    SCRIPT_RUNS("the script gets as far as running %s"),
    SCRIPT_STARTS("the container's script starts %s"),
    RUNS_PROGRAM("this container runs %s"),
    PROGRAM_VERSION("%s is version %s or later"),
    /** The words come from the program's row in the table. */
    PROGRAM_HABIT("%s"),
    NOT_CONFIGURED_AWAY("%s does not turn the check off"),
    FILE_NEEDED("the program needs it"),
    USED_AS_NAMED("the file is used as its name %s suggests"),
    MEANT_AS_FILE("it is meant to be a file"),
    HOLDS_FILE("%s holds %s"),
    LEFT_ALONE("%s leaves its mode and owner alone"),
    NOT_MADE_FIRST("init container %s does not make %s first"),
    NOT_THERE_YET("%s is not there yet"),
    NOT_ON_VOLUME("%s is not on the volume yet"),
    USUAL_IMAGE("the image is built as usual"),
    NO_IMAGE_VOLUME("the image declares no VOLUME there"),
    NOT_IN_IMAGE("the image does not have %s already"),
    VAR_RUN_IS_LINK("the image links /var/run to /run, as most do"),
    RUNS_ON_CONTAINERD("the node runs containerd"),
    NOT_OWNED_YET("some file there does not belong to uid %s yet"),
    SQUASHES_ROOT("the NFS server maps root to another user, as it does by default"),
    FOREIGN_ACCESS_POINT("the access point's ids are not the pod's"),
    PROTECTED_SYMLINKS("the node sets fs.protected_symlinks, as most do"),
    SELINUX_ENFORCED("the node enforces SELinux"),
    SAME_NODE("both pods run on one node"),
    USUAL_ID_RANGE("the kubelet's idsPerPod is not raised"),
    GATE_OFF("the feature gate %s is off, as it is by default"),
    NEW_HOST_PATH("%s is new on the node"),
    USUAL_HOST_PATH("%s on the node is 0755 and owned by root"),
    NEW_OR_USUAL_HOST_PATH("%s on the node is new, or 0755 and owned by root"),
    USUAL_HUGETLBFS("the node mounts hugetlbfs with its default mode"),
    NEW_DISK("the volume's root is owned by root with mode 0755, as on a new disk"),
    PROVISIONED_MODE("%s made the directory %s"),
    STORAGE_HONOURS_FS_GROUP("the claim's storage honours fsGroup"),
    DRIVER_LEAVES_FS_GROUP("driver %s leaves fsGroup to the kubelet"),
    PLUGIN_LEAVES_FS_GROUP("the driver behind %s leaves fsGroup to the kubelet"),
    DRIVER_FILE_MODE("driver %s writes its files as %s, owned by root"),
    USUAL_FS_GROUP_POLICY("CSIDriver %s has the usual fsGroupPolicy, %s"),
    HAS_FS_TYPE("the provisioner gives the volume an fsType"),
    NO_FS_TYPE("the provisioner gives the volume no fsType"),
    GATE_ON("the feature gate %s is on"),
    NOT_IN_CLUSTER("the cluster does not have it either"),
    COPY_IN_FILE("%s is the one in %s"),
    PLACEHOLDER_HARMLESS("the value of %s does not change that"),
    NO_UNEVALUATED_CHANGE("no policy that was not evaluated changes that"),
    BOTH_RULES_APPLY("both conditions hold for one object"),
    NOTHING_UNREAD_ALLOWS("nothing that could not be read allows it");

    private final String wording;

    Premise(String wording) {
        this.wording = wording;
    }

    public Condition of(Object... about) {
        return new Condition(this, List.of(about));
    }

    /** This one condition, or none if the fact is certain. */
    public List<Condition> unless(boolean certain, Object... about) {
        return certain ? List.of() : List.of(of(about));
    }

    String wording() {
        return wording;
    }
}
