/** Works out help lines by trying each change against the rule that failed. */
@NullMarked
package dev.secperm.finding.help;

import org.jspecify.annotations.NullMarked;
