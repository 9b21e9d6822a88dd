/** The file model: from a pod to the files that each of its containers sees and needs. */
@NullMarked
package dev.secperm.files;

import org.jspecify.annotations.NullMarked;
