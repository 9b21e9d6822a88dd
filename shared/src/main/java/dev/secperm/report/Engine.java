package dev.secperm.report;

import dev.secperm.files.FileModel;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Observation;
import dev.secperm.files.identity.ImageUsers;
import dev.secperm.finding.rules.Rules;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Explains workloads in the light of a snapshot. It reads nothing but its arguments. */
public record Engine(Snapshot snapshot, ImageUsers imageUsers) {
    /** The observations are by pod and container name. Objects that run no pods pass quietly. */
    public Report explain(List<Resource> subjects, Map<ObjectRef, Map<String, Observation>> observations) {
        List<WorkloadReport> workloads = new ArrayList<>();
        Set<InputError> errors = new LinkedHashSet<>();
        for (Resource subject : subjects) {
            try {
                Workload workload = Workload.of(subject);
                if (workload != null) {
                    PodFiles files = FileModel.predict(
                            workload, snapshot, imageUsers, observations.getOrDefault(subject.ref(), Map.of()));
                    workloads.add(new WorkloadReport(files, Rules.check(files), null));
                }
            } catch (BadInputException e) {
                InputError error = e.error();
                errors.add(
                        error.at() == null
                                ? new InputError(null, subject.ref().display() + ": " + error.message())
                                : error);
            }
        }
        return new Report(workloads, List.of(), List.copyOf(errors));
    }
}
