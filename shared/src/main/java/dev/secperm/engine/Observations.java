package dev.secperm.engine;

import dev.secperm.admission.blame.Blame;
import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.Messages;
import dev.secperm.files.access.Observation;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Owners;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What was seen in a cluster beyond its objects.
 *
 * @param crashes the errors of failing containers, by pod and by the workload that made the pod
 * @param containers what was seen inside containers, by pod and container name
 * @param unplaced what a pasted text shows that belongs to no workload
 */
public record Observations(
        Map<ObjectRef, CrashEvidence> crashes, Map<ObjectRef, Map<String, Observation>> containers, Messages unplaced) {

    public static final Observations NONE = new Observations(Map.of(), Map.of(), Messages.NONE);

    /** The evidence is by the object that it was gathered for. A pod's errors also tell what its workload's template needs. */
    public static Observations ofCrashes(
            List<Resource> subjects, Map<ObjectRef, CrashEvidence> found, Snapshot snapshot) {
        Map<ObjectRef, CrashEvidence> crashes = new HashMap<>();
        for (Resource subject : subjects) {
            CrashEvidence evidence = found.get(subject.ref());
            if (evidence != null) {
                Stream.of(Owners.of(subject, snapshot), subject, evidence.pod())
                        .filter(Objects::nonNull)
                        .forEach(object -> crashes.put(object.ref(), bearingOn(object, evidence, snapshot)));
            }
        }
        return new Observations(crashes, Map.of(), Messages.NONE);
    }

    /** What a pod was refused says nothing of a newer template, unless the user has pasted a text for that template. */
    private static CrashEvidence bearingOn(Resource object, CrashEvidence evidence, Snapshot snapshot) {
        Resource pod = evidence.pod();
        boolean outdated = pod != null
                && !pod.ref().equals(object.ref())
                && !evidence.pasted()
                && evidence.anyFile(error -> true)
                && Blame.outOfDate(pod, snapshot);
        return outdated ? evidence.withoutFiles() : evidence;
    }

    /** Each pod gets what is known of the workload that it stands for, at the same index. */
    public Observations sharedWith(List<Resource> workloads, List<Resource> pods) {
        Map<ObjectRef, CrashEvidence> all = new HashMap<>(crashes);
        for (int i = 0; i < pods.size(); i++) {
            if (pods.get(i) != workloads.get(i)) {
                all.putIfAbsent(pods.get(i).ref(), crashOf(workloads.get(i).ref()));
            }
        }
        return new Observations(all, containers, unplaced);
    }

    public CrashEvidence crashOf(ObjectRef object) {
        return crashes.getOrDefault(object, CrashEvidence.NONE);
    }

    /** What still holds after an edit: the errors show what the program needs, while all else was seen of the pod as it was. */
    Observations lasting() {
        Map<ObjectRef, CrashEvidence> needs = crashes;
        if (pasted()) {
            needs = new HashMap<>(crashes);
            needs.replaceAll((object, evidence) -> evidence.asNeeds());
        }
        return new Observations(needs, Map.of(), unplaced);
    }

    private boolean pasted() {
        return crashes.values().stream().anyMatch(CrashEvidence::pasted);
    }

    public Observations withUnplaced(Messages messages) {
        return new Observations(crashes, containers, messages);
    }
}
