/** Writes changed objects back into the text that they came from, touching nothing else. */
@NullMarked
package dev.secperm.source.text;

import org.jspecify.annotations.NullMarked;
