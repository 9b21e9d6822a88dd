package dev.secperm.snapshot;

/**
 * A value that is computed from a snapshot's objects and shared by all who ask for it, such as the compiled policies. Equal
 * derivations must give equal values, so each is a record. The value must be immutable, and must not keep the snapshot.
 */
public interface Derivation<T> {
    T from(Snapshot snapshot);
}
