/** Follows a script without running it. Any value may be unknown, and both sides of an unknown test are taken. */
@NullMarked
package dev.secperm.shell.run;

import org.jspecify.annotations.NullMarked;
