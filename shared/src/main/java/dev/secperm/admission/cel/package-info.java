/** CEL expressions: compiled once, bounded in cost, and open about which fields they read. */
@NullMarked
package dev.secperm.admission.cel;

import org.jspecify.annotations.NullMarked;
