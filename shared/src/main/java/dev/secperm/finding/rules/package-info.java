/** One class for each type of finding. */
@NullMarked
package dev.secperm.finding.rules;

import org.jspecify.annotations.NullMarked;
