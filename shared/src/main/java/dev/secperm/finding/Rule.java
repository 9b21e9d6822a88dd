package dev.secperm.finding;

import java.util.function.Consumer;
import dev.secperm.files.PodFiles;
/** Looks for one type of finding in a pod's files. */
public interface Rule {
    FindingType type();

    void check(PodFiles pod, Consumer<Finding> report);
}
