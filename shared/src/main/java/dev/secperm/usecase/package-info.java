/** What each command does, as a function from its input to a value. Commands only parse flags and print. */
@NullMarked
package dev.secperm.usecase;

import org.jspecify.annotations.NullMarked;
