/** A kustomization, with the bases and patches that make up each object. */
@NullMarked
package dev.secperm.source.kustomize;

import org.jspecify.annotations.NullMarked;
