/** What a snapshot keeps of an image: the facts that its workloads needed, with all that could be a credential blanked. */
@NullMarked
package dev.secperm.image.saved;

import org.jspecify.annotations.NullMarked;
