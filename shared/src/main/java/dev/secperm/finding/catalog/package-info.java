/** The list of all kinds of finding. Each is declared beside the code that makes it. */
@NullMarked
package dev.secperm.finding.catalog;

import org.jspecify.annotations.NullMarked;
