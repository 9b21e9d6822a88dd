package dev.secperm.report;

import dev.secperm.manifest.Resource;
import java.util.List;

/** The pods of one workload that get one explanation. The owner is the pod itself if nothing that runs pods controls it. */
public record Replicas(Resource owner, List<String> pods) {}
