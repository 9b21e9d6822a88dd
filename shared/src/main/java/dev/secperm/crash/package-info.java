/** Reads what a failing container said about its files. Only a path and the kind of complaint leave this package. */
@NullMarked
package dev.secperm.crash;

import org.jspecify.annotations.NullMarked;
