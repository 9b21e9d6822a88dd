/** Findings about admission: refused pods, and mutations that misbehave. */
@NullMarked
package dev.secperm.finding.admission;

import org.jspecify.annotations.NullMarked;
