package dev.secperm.plugin.images.content;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A digest whose form has been checked, so that it is safe in a URL and as a file's name. */
public record Digest(String algorithm, String hex) {
    private static final Pattern FORM = Pattern.compile("sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}");

    public static @Nullable Digest parse(String text) {
        return FORM.matcher(text).matches() ? new Digest(text.substring(0, 6), text.substring(7)) : null;
    }

    public static Digest required(String text) throws Unreadable {
        return Optional.ofNullable(parse(text))
                .orElseThrow(() -> new Unreadable("it has a digest that is neither SHA-256 nor SHA-512"));
    }

    public static Digest of(byte[] content) {
        return new Digest("sha256", HexFormat.of().formatHex(hasher("sha256").digest(content)));
    }

    MessageDigest hasher() {
        return hasher(algorithm);
    }

    void expect(MessageDigest hashed) throws Unreadable {
        if (!hex.equals(HexFormat.of().formatHex(hashed.digest()))) {
            throw new Unreadable("the content of " + brief() + " does not match its digest");
        }
    }

    public byte[] verified(byte[] content) throws Unreadable {
        MessageDigest hasher = hasher();
        hasher.update(content);
        expect(hasher);
        return content;
    }

    public String brief() {
        return algorithm + ":" + hex.substring(0, 12);
    }

    @Override
    public String toString() {
        return algorithm + ":" + hex;
    }

    private static MessageDigest hasher(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm.equals("sha256") ? "SHA-256" : "SHA-512");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
