/** What the kernel, and a particular program, allow a process to do with a file. */
@NullMarked
package dev.secperm.files.access;

import org.jspecify.annotations.NullMarked;
