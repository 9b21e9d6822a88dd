package dev.secperm.finding;

import dev.secperm.files.PodFiles;
import java.util.function.Consumer;

/** Looks for one type of finding in a pod's files. */
public interface Rule {

    void check(PodFiles pod, Consumer<Finding> report);
}
