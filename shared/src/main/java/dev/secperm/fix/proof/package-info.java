/** Shows that an edit cures a finding and harms nothing else. */
@NullMarked
package dev.secperm.fix.proof;

import org.jspecify.annotations.NullMarked;
