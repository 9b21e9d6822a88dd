/** The API server's own ValidatingAdmissionPolicy and MutatingAdmissionPolicy. */
@NullMarked
package dev.secperm.admission.builtin;

import org.jspecify.annotations.NullMarked;
