/** Volumes as one container sees them: paths, subPaths, nesting and read-only flags. */
@NullMarked
package dev.secperm.files.mounts;

import org.jspecify.annotations.NullMarked;
