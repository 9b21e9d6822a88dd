/** Finds the smallest change that cures a finding, and proves it by running the whole pipeline again. */
@NullMarked
package dev.secperm.fix;

import org.jspecify.annotations.NullMarked;
