package dev.secperm.report;

import dev.secperm.finding.Finding;
import dev.secperm.manifest.Resource;
import java.util.List;

/** The findings about an object that runs no pods, and one line that sums it up. */
public record ObjectReport(Resource resource, String summary, List<Finding> findings) {}
