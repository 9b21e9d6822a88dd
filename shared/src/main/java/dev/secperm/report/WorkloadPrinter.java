package dev.secperm.report;

/** Prints the workloads of a report before the rest of it is known. */
public interface WorkloadPrinter {

    /** Prepares one workload, on any thread. The result prints it, and is run in the order of the input. */
    Runnable layOut(WorkloadReport workload);

    /** Whether the end of the report lists the findings. If it only counts them, they need not be kept whole. */
    default boolean listsFindings() {
        return true;
    }
}
