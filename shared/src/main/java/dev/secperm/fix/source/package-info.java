/** Writes changed objects back into the text that they came from, touching nothing else. */
@NullMarked
package dev.secperm.fix.source;

import org.jspecify.annotations.NullMarked;
