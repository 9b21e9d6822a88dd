/** Parses the shell scripts that containers run: POSIX sh, and the parts of Bash that entrypoints use. */
@NullMarked
package dev.secperm.shell.syntax;

import org.jspecify.annotations.NullMarked;
