package dev.secperm.files.identity;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Reading;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Credentials;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Placeholders;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The readings of a process's credentials, and where its uid, gid and other groups come from. */
public record Identity(List<Reading<Credentials>> readings, Cause uidCause, Cause gidCause, List<Cause> groupCauses) {
    public Credentials credentials() {
        return Reading.reported(readings).value();
    }

    public @Nullable Long uid() {
        return credentials().uid();
    }

    public @Nullable Long gid() {
        return credentials().gid();
    }

    /** Whether the uid is known without any assumption about the image. */
    public boolean uidCertain() {
        return readings.get(0).value().uid() != null;
    }

    /** The groups that are known, sorted; the gid is among them unless it is unknown. */
    public SortedSet<Long> knownGroups() {
        SortedSet<Long> groups = new TreeSet<>(credentials().otherGroups());
        groups.remove(Placeholders.UNKNOWN_NUMBER);
        Long gid = gid();
        if (gid != null) {
            groups.add(gid);
        }
        return groups;
    }

    public List<Cause> because() {
        return Lists.join(List.of(uidCause, gidCause), groupCauses);
    }

    /** For sentences: "uid 999", or "the image's user". Where root is forbidden, an image's usual root never runs. */
    public String display() {
        if (!uidCertain() && credentials().notRoot() && credentials().isRoot() == Truth.YES) {
            return "a user other than root";
        }
        Field<?> written = uidCause.field();
        return uid() != null ? "uid " + uid() : written == null ? "the image's user" : "uid " + written.display();
    }

    /** The same process, with no guess made about an unknown user. */
    public Identity withoutGuesses() {
        List<Reading<Credentials>> firm = readings.stream()
                .filter(reading -> reading.evidence() != Evidence.SUSPECTED)
                .toList();
        return new Identity(firm, uidCause, gidCause, groupCauses);
    }

    /** The process after an entrypoint has switched to one of the image's users, which also resets its groups. */
    public Identity droppedTo(long uid, long gid) {
        Credentials none = credentials().withOtherGroups(List.of());
        Reading<Credentials> unsure = Reading.certain(none.withIds(null, null));
        Condition condition = Premise.SWITCHES_USER.of(uid);
        return new Identity(
                List.of(unsure, unsure.given(condition, Evidence.ASSUMED, none.withIds(uid, gid))),
                Cause.assumed("the image's entrypoint starts as root and switches to uid " + uid
                        + ", leaving the pod's groups behind"),
                Cause.assumed("the image gives that user gid " + gid),
                List.of());
    }

    /** The process after it has switched to an account. A null id is unknown. */
    public Identity switchedTo(
            @Nullable Long uid, @Nullable Long gid, List<Long> groups, List<Condition> conditions, Cause why) {
        Credentials after = credentials().withOtherGroups(groups);
        Reading<Credentials> known = new Reading<>(
                after.withIds(uid, gid), conditions.isEmpty() ? Evidence.DERIVED : Evidence.ASSUMED, conditions);
        return new Identity(
                conditions.isEmpty() ? List.of(known) : List.of(Reading.certain(after.withIds(null, null)), known),
                why,
                Cause.derived("the switch gives it gid " + Objects.toString(gid, "unknown")
                        + ", and leaves the pod's groups behind"),
                List.of());
    }
}
