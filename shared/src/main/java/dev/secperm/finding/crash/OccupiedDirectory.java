package dev.secperm.finding.crash;

import dev.secperm.crash.FileError;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.finding.rules.DataNotPersisted;
import dev.secperm.finding.rules.DirectoryNotEmpty;
import java.util.List;

/** A program has refused to set up a database, because its directory holds files. */
final class OccupiedDirectory {
    private static final String LOOK_FIRST =
            "see what the directory holds. If that is no database, keep the data in an empty subdirectory.";

    private OccupiedDirectory() {}

    /** MySQL names no path, so its message fits any data directory of its own. */
    static boolean predicts(Finding finding, ContainerFiles container, FileError error) {
        String path = finding.place().path();
        FileUse.Check check = error.check();
        if (finding.type() != DirectoryNotEmpty.TYPE || path == null || check == null) {
            return false;
        }
        Mount mount = container.mounts().mountOf(path);
        return mount != null
                && container.container().name().equals(finding.place().container())
                && (error.path().isEmpty() || error.path().equals(path))
                && DataNotPersisted.refusingRoot(container, mount, path) == check.rule();
    }

    /** Confirms the finding at this index, or adds one if the index is -1. */
    static void addTo(
            List<Finding> findings, int index, ContainerFiles container, FileError error, FileUse.Check check) {
        if (index >= 0) {
            findings.set(
                    index, DirectoryNotEmpty.confirmed(findings.get(index), container, check.rule(), error.cause()));
        } else {
            findings.add(draft(error)
                    .in(container.container())
                    .at(container.container().node().at())
                    .cure(LOOK_FIRST));
        }
    }

    /** For a text that belongs to no workload. */
    static Finding alone(FileError error) {
        return draft(error).cure(LOOK_FIRST);
    }

    private static Finding.Draft draft(FileError error) {
        return Finding.of(
                        DirectoryNotEmpty.TYPE,
                        "no database can be set up: " + (error.path().isEmpty() ? "the data directory" : error.path())
                                + " is not empty")
                .severity(Severity.ERROR)
                .atPath(error.path())
                .because(error.cause());
    }
}
