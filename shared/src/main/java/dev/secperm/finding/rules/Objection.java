package dev.secperm.finding.rules;

import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Reading;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Acceptance;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.uses.FileUse;
import dev.secperm.knowledge.Demand;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A program's objection to one inode, in words. */
record Objection(Judgement judgement, List<Demand> demands, Credentials process, Stat stat) {
    private static final List<Map.Entry<Integer, String>> FAULTS = List.of(
            Map.entry(0002, "is writable by everyone"),
            Map.entry(0004, "is readable by everyone"),
            Map.entry(0020, "is writable by its group"),
            Map.entry(0040, "is readable by its group"),
            Map.entry(0111, "is executable"));

    /** Null unless the program is expected to refuse the inode. */
    static @Nullable Objection find(FileUse use, FileUse.Check check, List<Demand> demands, Inode inode) {
        BiFunction<Credentials, Stat, Truth> accepts = (process, stat) -> check.accepts(demands, process, stat);
        Judgement judgement = Judgement.of(use.by().readings(), inode.readings(), accepts);
        // A guess about a program that is itself only suspected is not worth the reader's time.
        if (!judgement.denied() || (judgement.evidence() == Evidence.SUSPECTED && !use.certain())) {
            return null;
        }
        for (Reading<Credentials> process : use.by().readings()) {
            for (Reading<Stat> stat : inode.readings()) {
                if (accepts.apply(process.value(), stat.value()) == Truth.NO) {
                    return new Objection(
                            judgement, demands, process.value(), check.afterEntrypoint(process.value(), stat.value()));
                }
            }
        }
        return null;
    }

    /** Completes "its key file ...". */
    String fault() {
        Demand deciding = Acceptance.deciding(demands, process, stat);
        if (deciding == null) {
            return "belongs to "
                    + (demands.stream().anyMatch(demand -> demand.group() != Demand.Who.ANY)
                            ? stat.owner()
                            : "uid " + stat.uid());
        }
        int offending = stat.mode().bits() & deciding.forbids();
        return FAULTS.stream()
                .filter(fault -> (offending & fault.getKey()) != 0)
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("has mode " + stat.mode());
    }

    /** Completes "mongod needs ...". */
    String demand() {
        Demand deciding = Acceptance.deciding(demands, process, stat);
        if (deciding == null) {
            return demands.stream()
                    .map(demand -> demand.owner() == Demand.Who.ROOT
                            ? "root"
                            : "its own user" + (demand.group() == Demand.Who.SELF ? " and group" : ""))
                    .distinct()
                    .collect(Collectors.joining(" or ", "", " as the owner"));
        }
        Integer exactly = deciding.exactly();
        if (exactly != null) {
            return "exactly " + Mode.octal(exactly);
        }
        if (deciding.requires() != 0) {
            return "the bits " + Mode.octal(deciding.requires());
        }
        return deciding.forbids() == 0077
                ? "no group or other bits"
                : "none of the bits " + Mode.octal(deciding.forbids());
    }

    boolean dependsOnUser() {
        return demands.stream()
                .anyMatch(demand -> demand.owner() == Demand.Who.SELF || demand.group() == Demand.Who.SELF);
    }
}
