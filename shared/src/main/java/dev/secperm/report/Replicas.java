package dev.secperm.report;

import java.util.List;
import dev.secperm.manifest.Resource;

/** The pods of one workload that get one explanation. The owner is the pod itself if nothing that runs pods controls it. */
public record Replicas(Resource owner, List<String> pods) {}
