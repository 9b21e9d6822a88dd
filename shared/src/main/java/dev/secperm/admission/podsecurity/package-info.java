/** Pod Security admission: the baseline and restricted levels, by namespace label and version. */
@NullMarked
package dev.secperm.admission.podsecurity;

import org.jspecify.annotations.NullMarked;
