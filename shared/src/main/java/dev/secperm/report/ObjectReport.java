package dev.secperm.report;

import dev.secperm.finding.Finding;
import java.util.List;
import dev.secperm.manifest.Resource;

/** The findings about an object that runs no pods, and one line that sums it up. */
public record ObjectReport(Resource resource, String summary, List<Finding> findings) {}
