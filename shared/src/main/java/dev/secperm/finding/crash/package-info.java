/** Ties a failing container's complaints to the findings, or says what else is the likely cause. */
@NullMarked
package dev.secperm.finding.crash;

import org.jspecify.annotations.NullMarked;
