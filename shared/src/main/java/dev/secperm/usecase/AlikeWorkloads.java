package dev.secperm.usecase;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Resource;
import dev.secperm.report.ReplicaGroups;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Volume;
import dev.secperm.workload.Workload;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/**
 * Lets workloads that differ only in their names share the proof of their help, as the replicas in a dump of a cluster's pods do.
 * Each is still judged by itself, so its findings cite its own lines.
 */
final class AlikeWorkloads {

    /** Alike workloads are close together in the input. A larger cache would only slow the garbage collector. */
    private static final int KEPT = 64;

    private final Cache<List<Object>, List<String>> helps =
            CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(KEPT).build();

    /** The report with the help of an alike one, or else with the help that the supplier proves. */
    WorkloadReport withHelp(WorkloadReport report, Engine engine, Supplier<WorkloadReport> proof) {
        // A policy may pick a pod by its name, and a log belongs to one pod.
        if (engine.snapshot().mayHoldPolicies()
                || !engine.observations().crashes().isEmpty()) {
            return proof.get();
        }
        Resource object = report.workload().resource();
        List<Object> key = List.of(
                object.file(),
                object.ref().kind(),
                object.ref().namespace(),
                Lists.map(
                        report.findings(),
                        finding -> List.of(
                                finding.key(),
                                // Help names the volume, and the token's volume has another name in each replica.
                                String.valueOf(finding.place().volume()),
                                finding.severity(),
                                finding.conditions(),
                                finding.advice())),
                likeness(report.workload()));
        List<String> known = helps.getIfPresent(key);
        if (known == null) {
            WorkloadReport helped = proof.get();
            helps.put(
                    key,
                    Lists.map(helped.findings(), finding -> finding.advice().help()));
            return helped;
        }
        Iterator<String> help = known.iterator();
        return report.withFindings(Lists.map(report.findings(), finding -> finding.withHelp(help.next())));
    }

    private static Object likeness(Workload workload) {
        Resource object = workload.resource();
        String text =
                JsonWriter.text(object.body().with("metadata", object.metadata().with("name", null)));
        // The name reaches the files through the downward API, and through the names of claims.
        boolean nameMatters = text.contains("metadata.name\"")
                || Lists.any(
                        workload.volumes(),
                        volume -> List.of(Volume.CLAIM_TEMPLATE, "ephemeral").contains(volume.type()));
        return List.of(
                workload.stored() ? ReplicaGroups.likeness(object) : text,
                workload.template(),
                nameMatters ? object.ref().name() : "");
    }
}
