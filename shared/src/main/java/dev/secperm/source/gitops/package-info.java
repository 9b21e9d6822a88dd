/** Follows the objects of Flux and Argo CD to what they deploy. */
@NullMarked
package dev.secperm.source.gitops;

import org.jspecify.annotations.NullMarked;
