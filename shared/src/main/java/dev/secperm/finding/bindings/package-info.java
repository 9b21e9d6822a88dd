/** Findings about roles, bindings and applies. */
@NullMarked
package dev.secperm.finding.bindings;

import org.jspecify.annotations.NullMarked;
