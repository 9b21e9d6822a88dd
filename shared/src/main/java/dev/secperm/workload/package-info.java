/** Typed views of the pod that an object runs. */
@NullMarked
package dev.secperm.workload;

import org.jspecify.annotations.NullMarked;
