/** The webhook's process: two Funqy functions, and what is around them. It holds no rule of its own. */
@NullMarked
package dev.secperm.function;

import org.jspecify.annotations.NullMarked;
