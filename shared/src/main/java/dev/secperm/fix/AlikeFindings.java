package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.Mount;
import dev.secperm.finding.Finding;
import dev.secperm.fix.cures.Edit;
import dev.secperm.fix.proof.Trial;
import dev.secperm.manifest.Mapping;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lets findings that differ only in their place share the proof of one fix, so that a pod with many costs little more than one. */
final class AlikeFindings {
    /** With fewer findings than this, each gets a search of its own. */
    private static final int WORTH_SHARING = 4;

    private final FixSearch search;
    private final Map<List<@Nullable Object>, List<Finding>> groups = new HashMap<>();
    private final Map<String, ContainerFiles> containers = new HashMap<>();

    AlikeFindings(FixSearch search) {
        this.search = search;
        if (search.before().findings().size() >= WORTH_SHARING) {
            search.before()
                    .files()
                    .containers()
                    .forEach(container -> containers.put(container.container().name(), container));
            search.before()
                    .findings()
                    .forEach(finding -> groups.computeIfAbsent(likeness(finding), key -> new ArrayList<>())
                            .add(finding));
        }
    }

    /** The other findings of the group that this very fix cures too, on the same conditions. */
    List<Finding> curedBy(FixSearch.Proved first) {
        Finding own = first.fix().finding();
        return Lists.filter(
                like(own),
                other -> first.trial().removes(other)
                        && first.trial().works(other).equals(first.trial().works(own)));
    }

    /**
     * Repeats the fix's edit for each finding of the group that is left, such as the same mode on ten volumes. One
     * trial proves all the edits; if it fails, the result is empty.
     */
    List<Fix> repeat(FixSearch.Proved first) {
        Finding own = first.fix().finding();
        List<Finding> others = Lists.filter(like(own), other -> !first.trial().removes(other));
        if (others.size() < WORTH_SHARING - 1 || first.edits().size() > 1) {
            return List.of();
        }
        Edit model = first.edits().get(0);
        int variant = Lists.map(variants(own, model, first.fix().before().body()), Edit::changes)
                .indexOf(model.changes());
        List<Edit> edits = new ArrayList<>(List.of(model));
        List<Finding> targets = new ArrayList<>();
        for (Finding other : others) {
            List<Edit> its = variants(other, model, edits.get(edits.size() - 1).body());
            if (variant < its.size()) {
                edits.add(its.get(variant));
                targets.add(other);
            }
        }
        Trial joint = search.attempt(edits);
        if (joint == null
                || search.harmsToday(joint)
                || !search.reaches(edits.get(edits.size() - 1))
                || Lists.any(
                        Lists.plus(targets, own),
                        target -> !joint.obstacles(target).isEmpty()
                                || !joint.works(target).allowed())) {
            groups.remove(likeness(own));
            return List.of();
        }
        List<String> unstated = model.risks().isEmpty() ? FixSearch.unstatedRisks(joint, edits) : List.of();
        List<Fix> fixes = IntStream.range(0, targets.size())
                .mapToObj(i -> FixSearch.fix(
                        targets.get(i),
                        first.fix().before().withBody(edits.get(i).body()),
                        List.of(edits.get(i + 1)),
                        joint.works(targets.get(i)),
                        () -> unstated))
                .toList();
        return Lists.any(fixes, fix -> fix.safe() != first.fix().safe()) ? List.of() : fixes;
    }

    private List<Edit> variants(Finding finding, Edit model, Mapping body) {
        return Lists.filter(search.edits(search.before(), finding, body), edit -> edit.method() == model.method());
    }

    private List<Finding> like(Finding own) {
        return Lists.filter(groups.getOrDefault(likeness(own), List.of()), other -> other != own);
    }

    private List<@Nullable Object> likeness(Finding finding) {
        ContainerFiles container = containers.get(finding.place().container());
        String path = finding.place().path();
        Mount mount =
                container == null || path == null ? null : container.mounts().mountOf(path);
        return Arrays.asList(
                finding.type(),
                finding.severity(),
                finding.conditions(),
                finding.detail(),
                finding.place().stat(),
                container == null
                        ? null
                        : List.of(
                                container.identity().readings(),
                                container.container().image()),
                mount == null ? null : List.of(mount.volume().volume().type(), mount.whole()));
    }
}
