/** What a container runs: its command line, shell scripts, probes and hooks. */
@NullMarked
package dev.secperm.files.commands;

import org.jspecify.annotations.NullMarked;
