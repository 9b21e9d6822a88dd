/** Works back from what a cluster did: compares a pod with its template, and names who made each difference. */
@NullMarked
package dev.secperm.admission.blame;

import org.jspecify.annotations.NullMarked;
