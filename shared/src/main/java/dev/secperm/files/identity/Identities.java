package dev.secperm.files.identity;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Reading;
import dev.secperm.files.access.Capabilities;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.access.Observation;
import dev.secperm.image.Accounts;
import dev.secperm.image.Image;
import dev.secperm.image.ImageFacts;
import dev.secperm.image.ImageUsers;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.workload.Container;
import dev.secperm.workload.PodSecurity;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out a container's identity as the kubelet and the runtime do. */
public final class Identities {
    /** An id, and the condition on which it holds if it is only assumed. */
    private record Id(
            @Nullable Long value, Cause cause, @Nullable Condition condition) {
        static Id certain(@Nullable Long value, Cause cause) {
            return new Id(value, cause, null);
        }

        static Id written(String words, Field<Long> id) {
            return certain(id.known() ? id.value() : null, Cause.written(words + id.display(), id));
        }

        @Nullable
        Long ifCertain() {
            return condition == null ? value : null;
        }
    }

    private final Workload workload;
    private final Container container;
    private final ImageUsers.@Nullable Stated stated;
    private final @Nullable KnownImage known;
    private final @Nullable Image read;

    public Identities(Workload workload, Container container, ImageFacts image) {
        this.workload = workload;
        this.container = container;
        this.stated = image.stated();
        this.known = image.standIn();
        this.read = image.read();
    }

    /** The {@code volumeGroups} are those that persistent volumes add through their gid annotation. */
    public Identity resolve(List<Field<Long>> volumeGroups, @Nullable Observation observation) {
        PodSecurity pod = workload.security();
        Map<Long, Cause> groups = new TreeMap<>();
        volumeGroups.forEach(group ->
                groups.put(group.value(), Cause.written("a volume's annotation adds group " + group.value(), group)));
        pod.supplementalGroups()
                .forEach(group ->
                        groups.put(group.value(), Cause.written("the pod adds group " + group.display(), group)));
        Field<Long> fsGroup = pod.fsGroup();
        if (fsGroup != null) {
            groups.put(fsGroup.value(), Cause.written("fsGroup adds group " + fsGroup.display(), fsGroup));
        }
        Id uid = uid();
        Id gid = gid(uid);
        addImageGroups(uid.value(), groups);
        Observation seen = observation == null ? reportedByKubelet() : observation;
        if (seen != null) {
            String witness = observation == null ? "the pod's status shows " : "id in the container shows ";
            uid = confirmed(uid, seen.uid(), witness + "uid ");
            gid = confirmed(gid, seen.gid(), witness + "gid ");
            groups.keySet().retainAll(seen.groups());
            seen.groups().stream()
                    .filter(group -> group != seen.gid())
                    .forEach(group ->
                            groups.putIfAbsent(group, Cause.of(witness + "group " + group, Evidence.OBSERVED)));
        }
        Credentials certain = new Credentials(
                uid.ifCertain(),
                container.forbidsRoot(pod) != null,
                gid.ifCertain(),
                List.copyOf(groups.keySet()),
                Capabilities.of(container.securityContext()));
        return new Identity(readings(certain, uid, gid), uid.cause(), gid.cause(), List.copyOf(groups.values()));
    }

    private Id uid() {
        Field<Long> runAsUser = container.runAsUser(workload.security());
        if (runAsUser != null) {
            return Id.written("the process runs as uid ", runAsUser);
        } else if (stated != null) {
            return Id.certain(
                    stated.uid(), Cause.derived("no runAsUser is set, and --image-user gives uid " + stated.uid()));
        } else if (read != null) {
            String user = read.config().user();
            return Id.certain(
                    read.uid(),
                    Cause.of(
                            "no runAsUser is set, and image " + container.image()
                                    + (user.isEmpty()
                                            ? " has no USER, so it runs as root"
                                            : " has USER " + user
                                                    + (read.config().userIsName() && read.uid() != null
                                                            ? ", which is uid " + read.uid()
                                                            : "")),
                            Evidence.OBSERVED));
        } else if (known != null) {
            return new Id(
                    known.uid(),
                    Cause.assumed(
                            "no runAsUser is set, and " + container.image() + " usually runs as uid " + known.uid()),
                    Premise.USUAL_UID.of(known.uid()));
        }
        return Id.certain(null, Cause.derived("no runAsUser is set, so the image decides the uid"));
    }

    private Id gid(Id user) {
        Field<Long> runAsGroup = container.runAsGroup(workload.security());
        Long uid = user.value();
        if (runAsGroup != null) {
            return Id.written("its group is ", runAsGroup);
        } else if (uid == null) {
            return Id.certain(null, Cause.derived("no runAsGroup is set, so the image decides the gid"));
        } else if (read != null && (stated == null || stated.uid() != uid || stated.gid() == null)) {
            return listedGid(uid);
        } else if (stated != null && stated.uid() == uid) {
            String gives = stated.gid() == null ? "no gid" : "gid " + stated.gid();
            return Id.certain(stated.gid(), Cause.derived("no runAsGroup is set, and --image-user gives " + gives));
        } else if (uid == 0) {
            return new Id(
                    0L,
                    Cause.of(
                            "no runAsGroup is set, and root's group is 0",
                            user.cause().evidence().weakest(Evidence.DERIVED)),
                    user.condition());
        }
        Long listed = known == null ? null : known.gidOfUid().get(uid);
        if (listed != null) {
            Condition assumption = Premise.LISTED_UID.of(uid, listed);
            return new Id(listed, Cause.assumed("no runAsGroup is set, and " + assumption.text()), assumption);
        }
        return new Id(
                0L,
                Cause.assumed("no runAsGroup is set, so the gid is 0 unless the image's /etc/passwd lists uid " + uid),
                Premise.UNLISTED_UID.of(uid));
    }

    private static Id confirmed(Id predicted, long seen, String witness) {
        Long certain = predicted.ifCertain();
        return certain != null && certain == seen
                ? predicted
                : Id.certain(seen, Cause.of(witness + seen, Evidence.OBSERVED));
    }

    private @Nullable Observation reportedByKubelet() {
        Mapping user = workload.statusOf(container).mapping("user").mapping("linux");
        Field<Long> uid = user.number("uid");
        Field<Long> gid = user.number("gid");
        if (uid == null || gid == null) {
            return null;
        }
        List<Long> groups =
                user.numbers("supplementalGroups").stream().map(Field::value).toList();
        return new Observation(uid.value(), gid.value(), groups, Collections.emptySortedMap());
    }

    private static List<Reading<Credentials>> readings(Credentials certain, Id uid, Id gid) {
        List<Reading<Credentials>> readings = new ArrayList<>();
        Reading<Credentials> last = Reading.certain(certain);
        readings.add(last);
        if (uid.condition() != null) {
            Long gidOfUser = uid.condition().equals(gid.condition()) ? gid.value() : certain.gid();
            last = last.given(uid.condition(), Evidence.ASSUMED, certain.withIds(uid.value(), gidOfUser));
            readings.add(last);
        }
        if (gid.condition() != null && !gid.condition().equals(uid.condition())) {
            readings.add(last.given(gid.condition(), Evidence.ASSUMED, certain.withIds(uid.value(), gid.value())));
        }
        // Guess only where the image decides the uid. A placeholder in runAsUser means that the author chooses it.
        if (uid.value() == null && uid.cause().field() == null) {
            Long fixed = gid.value();
            Condition stranger = (certain.notRoot() ? Premise.IMAGE_OUTSIDE_GROUP_0 : Premise.IMAGE_NOT_ROOT).of();
            readings.add(last.given(
                    stranger,
                    Evidence.SUSPECTED,
                    certain.withIds(Credentials.STRANGER, Objects.requireNonNullElse(fixed, Credentials.STRANGER))));
            if (!certain.notRoot()) {
                readings.add(last.given(
                        Premise.IMAGE_ROOT.of(),
                        Evidence.SUSPECTED,
                        certain.withIds(0L, Objects.requireNonNullElse(fixed, 0L))));
            }
        }
        return readings;
    }

    private Id listedGid(long uid) {
        Accounts.Account account = account(uid);
        return account == null
                ? Id.certain(
                        0L,
                        Cause.derived("no runAsGroup is set, and the image's /etc/passwd does not list uid " + uid
                                + ", so the gid is 0"))
                : Id.certain(
                        account.gid(),
                        Cause.of(
                                "no runAsGroup is set, and the image's /etc/passwd gives uid " + uid + " the group "
                                        + account.gid(),
                                Evidence.OBSERVED));
    }

    private Accounts.@Nullable Account account(@Nullable Long uid) {
        boolean byName = read != null
                && read.config().userIsName()
                && stated == null
                && container.runAsUser(workload.security()) == null;
        return read == null
                ? null
                : byName
                        ? read.accounts().user(read.config().user())
                        : read.accounts().withUid(uid);
    }

    private void addImageGroups(@Nullable Long uid, Map<Long, Cause> groups) {
        Accounts.Account account = account(uid);
        if (read != null
                && account != null
                && !Pods.context(workload.pod())
                        .text("supplementalGroupsPolicy", "")
                        .equals("Strict")) {
            read.accounts()
                    .groupsOf(account)
                    .forEach(group -> groups.putIfAbsent(
                            group.gid(),
                            Cause.of(
                                    "the image's /etc/group lists " + account.name() + " in group " + group.gid(),
                                    Evidence.OBSERVED)));
        }
    }
}
