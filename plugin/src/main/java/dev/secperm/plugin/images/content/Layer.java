package dev.secperm.plugin.images.content;

/**
 * One layer, as a manifest names it.
 *
 * @param expanded whether the digest is that of the tar after decompression, as in an archive of {@code docker save}
 */
public record Layer(Digest digest, long size, boolean expanded) {}
