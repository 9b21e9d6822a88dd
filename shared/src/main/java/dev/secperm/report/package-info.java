/** The result of a run as data, and its published JSON form. */
@NullMarked
package dev.secperm.report;

import org.jspecify.annotations.NullMarked;
