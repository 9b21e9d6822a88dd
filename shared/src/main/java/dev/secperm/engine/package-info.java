/** Runs the pipeline on one workload or object: admit, predict, check. */
@NullMarked
package dev.secperm.engine;

import org.jspecify.annotations.NullMarked;
