/** Findings as data, and the interface of the rules that make them. */
@NullMarked
package dev.secperm.finding;

import org.jspecify.annotations.NullMarked;
