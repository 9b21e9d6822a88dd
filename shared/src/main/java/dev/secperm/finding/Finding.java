package dev.secperm.finding;

import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.files.volumes.Projection;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Provenance;
import dev.secperm.workload.Container;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong or surprising in a workload.
 *
 * @param headline what happens, without the conditions
 * @param conditions what must be true for it to happen; a finding with any is at most a warning
 * @param demand what the file would have to be like; empty if the headline says enough
 * @param detail the last part of its {@link #key}
 * @param extent how many separate faults it stands for
 */
public record Finding(
        FindingType type,
        Severity severity,
        Place place,
        String headline,
        List<Condition> conditions,
        String demand,
        List<Cause> because,
        Advice advice,
        Object detail,
        int extent) {

    private static final Place NOWHERE = new Place(null, null, null, null, null);

    /** What a finding is about, as narrowly as it can say. */
    public record Place(
            @Nullable String container,
            @Nullable String volume,
            @Nullable String path,
            @Nullable Stat stat,
            @Nullable Provenance source) {}

    public String message() {
        return conditions.isEmpty() ? headline : headline + ", if " + Condition.text(conditions);
    }

    /** As in {@code error[program-refuses]}. */
    public String label() {
        return severity.label() + "[" + type.id() + "]";
    }

    /** The whole finding in one line, for where there is no room for its causes. */
    public String line() {
        Stat stat = place.stat;
        if (place.path == null || stat == null || stat.mode().exact() == null) {
            return message();
        }
        String asked = because.stream()
                .map(Cause::field)
                .map(DeclaredMode::asked)
                .filter(Objects::nonNull)
                .findFirst()
                .filter(mode -> !mode.equals(stat.mode()))
                .map(mode -> ", not " + mode)
                .orElse("");
        return place.path + (type.is(FindingType.Trait.WIDENING) ? "" : " is " + stat.mode() + asked) + ": "
                + message();
    }

    public FindingKey key() {
        return type.is(FindingType.Trait.PER_VOLUME)
                ? new FindingKey(type, null, place.volume, detail)
                : new FindingKey(type, place.container, place.path == null ? place.volume : place.path, detail);
    }

    /** Whether it is more than a note. */
    public boolean serious() {
        return severity != Severity.INFO;
    }

    public boolean worthFixing() {
        return serious() || type.is(FindingType.Trait.FIXED_AS_NOTE);
    }

    /**
     * Compares two findings with one key. At equal severity, the worse one stands for more faults or needs fewer
     * conditions.
     */
    boolean worseThan(Finding other) {
        // The severity of a widened file depends on who widened it. With the same mode, the file is no more open.
        if (type.is(FindingType.Trait.WIDENING)
                && place.stat != null
                && other.place.stat != null
                && place.stat.mode().equals(other.place.stat.mode())) {
            return false;
        }
        return severity != other.severity
                ? severity.compareTo(other.severity) > 0
                : extent > other.extent || conditions.size() < other.conditions.size();
    }

    public Finding withHelp(String help) {
        return new Finding(
                type,
                severity,
                place,
                headline,
                conditions,
                demand,
                because,
                new Advice(advice.change(), help),
                detail,
                extent);
    }

    /** The same finding, which now holds only if these conditions do too. */
    public Finding provided(List<Condition> more) {
        return more.isEmpty()
                ? this
                : new Finding(
                        type,
                        serious() ? Severity.WARNING : severity,
                        place,
                        headline,
                        Lists.join(conditions, more),
                        demand,
                        because,
                        advice,
                        detail,
                        extent);
    }

    /** The same finding, which a real failure has shown to need no condition. */
    public Finding confirmed(Severity proved, Cause witness) {
        return new Finding(
                type,
                proved,
                place,
                headline,
                List.of(),
                demand,
                because.contains(witness) ? because : Lists.plus(because, witness),
                advice,
                detail,
                extent);
    }

    public String ownHelp() {
        return advice.help().isEmpty() ? "secperm found no change to this manifest that cures it." : advice.help();
    }

    /** Where a policy is among the causes, its owner can help too. */
    public String help() {
        return ownHelp()
                + because.stream()
                        .map(cause -> cause.source() instanceof Attribution by
                                        && !by.remedy().isEmpty()
                                ? "\nthe owner of " + by.setter() + " can " + by.remedy() + "."
                                : "")
                        .distinct()
                        .collect(Collectors.joining());
    }

    public static Draft of(FindingType type, String headline) {
        return new Draft(type, headline);
    }

    /** A finding under construction; {@link #cure} completes it. */
    public static final class Draft {
        private final FindingType type;
        private final String headline;
        private final Set<Condition> conditions = new LinkedHashSet<>();
        private final Set<Cause> because = new LinkedHashSet<>();
        private Severity severity;
        private Place place = NOWHERE;
        private String demand = "";
        private Object detail = "";
        private int extent = 1;

        private Draft(FindingType type, String headline) {
            this.type = type;
            this.headline = headline;
            this.severity = type.severity();
        }

        public Draft severity(Severity other) {
            severity = other;
            return this;
        }

        public Draft in(Container container) {
            place = new Place(container.name(), place.volume, place.path, place.stat, place.source);
            return this;
        }

        public Draft atPath(String path) {
            place = new Place(place.container, place.volume, path, place.stat, place.source);
            return this;
        }

        public Draft onVolume(String volume) {
            place = new Place(place.container, volume, place.path, place.stat, place.source);
            return this;
        }

        /** Points at the file's declared mode or, failing that, at its mount. */
        public Draft about(ContainerFiles container, FileEntry file) {
            Projection projection = file.projection();
            Field<Long> declared = projection == null ? null : projection.declared();
            Provenance source = declared == null ? file.mount().spec().node().at() : declared.at();
            Stat stat = file.presence() == FileEntry.Presence.MISSING ? null : file.stat();
            place = new Place(container.container().name(), file.volume(), file.path(), stat, source);
            return this;
        }

        public Draft at(@Nullable Provenance source) {
            place = new Place(place.container, place.volume, place.path, place.stat, source);
            return this;
        }

        public Draft keyedBy(Object value) {
            detail = value;
            return this;
        }

        public Draft standingFor(int faults) {
            extent = faults;
            return this;
        }

        public Draft provided(Condition condition) {
            return provided(List.of(condition));
        }

        public Draft provided(List<Condition> more) {
            conditions.addAll(more);
            return this;
        }

        public Draft demanding(String text) {
            demand = text;
            return this;
        }

        public Draft because(Cause cause) {
            because.add(cause);
            return this;
        }

        public Draft because(List<Cause> causes) {
            because.addAll(causes);
            return this;
        }

        public Finding cure(String help) {
            return cure(Advice.of(help));
        }

        public Finding cure(Advice cure) {
            Severity capped = severity == Severity.ERROR && !conditions.isEmpty() ? Severity.WARNING : severity;
            return new Finding(
                    type,
                    capped,
                    place,
                    headline,
                    List.copyOf(conditions),
                    demand,
                    List.copyOf(because),
                    cure,
                    detail,
                    extent);
        }
    }

    /** Only its type and severity, which is all that a count needs. */
    public Finding bare() {
        return new Finding(type, severity, NOWHERE, "", List.of(), "", List.of(), Advice.BY_FIX, "", 1);
    }
}
