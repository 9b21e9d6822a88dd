/** Runs the whole pipeline, and holds its result. */
@NullMarked
package dev.secperm.report;

import org.jspecify.annotations.NullMarked;
