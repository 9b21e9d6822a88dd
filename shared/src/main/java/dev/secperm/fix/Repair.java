package dev.secperm.fix;

import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object after its fixes, each proved on the result of those before it, and the new objects that they need. */
public record Repair(Resource original, Mapping body, List<Fix> fixes, List<Finding> left, List<Resource> additions) {
    /** Lets a person pick one of the proved alternatives for a finding, or null to leave it. */
    public interface Chooser {
        @Nullable
        Fix choose(List<Fix> alternatives);
    }

    public static Repair none(Resource object, List<Finding> findings) {
        return new Repair(object, object.body(), List.of(), findings, List.of());
    }

    /** With no chooser, the least invasive fix of each finding is taken. */
    public static Repair of(Engine engine, Resource object, FixOptions options, @Nullable Chooser chooser) {
        Mapping body = object.body();
        List<Fix> fixes = new ArrayList<>();
        List<Finding> left = new ArrayList<>();
        for (Workload workload : Workload.in(object)) {
            WorkloadRepair repair = new WorkloadRepair(engine, workload.withBody(body), options, chooser);
            left.addAll(repair.run(fixes::add));
            body = fixes.isEmpty()
                    ? body
                    : fixes.get(fixes.size() - 1)
                            .after()
                            .with("metadata", object.body().get("metadata"));
        }
        return new Repair(object, body, fixes, left, List.of());
    }

    public Repair withLeft(List<Finding> others) {
        return new Repair(original, body, fixes, others, additions);
    }

    Repair withBody(Mapping other) {
        return new Repair(original, other, fixes, left, additions);
    }

    /** Records one more fix, with the new objects that it needs. The body stays as it is. */
    Repair plus(Fix fix, List<Resource> added) {
        return new Repair(
                original, body, Lists.plus(fixes, fix), left, Lists.join(additions, Lists.map(added, this::beside)));
    }

    /** If this object names no namespace, a new one names none either, so that both can still be applied to any. */
    private Resource beside(Resource added) {
        if (original.metadata().has("namespace")
                || !added.ref().namespace().equals(original.ref().namespace())) {
            return added;
        }
        Mapping bare = Pointer.of("metadata", "namespace").set(added.body(), null);
        return added.withBody(
                added.kind() == Kind.ROLE_BINDING
                        ? Pointer.of("subjects", "0", "namespace").set(bare, null)
                        : bare);
    }

    /** The objects that these repairs leave: for each, its new objects and then its result. */
    public static List<Resource> objectsOf(List<Repair> repairs) {
        return repairs.stream()
                .flatMap(repair -> Lists.plus(repair.additions(), repair.result()).stream())
                .toList();
    }

    public boolean changes() {
        return edits() || !additions.isEmpty();
    }

    /** Whether the object itself changes. */
    public boolean edits() {
        return body != original.body();
    }

    public Resource result() {
        return original.withBody(body);
    }
}
