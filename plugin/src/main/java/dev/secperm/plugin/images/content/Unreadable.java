package dev.secperm.plugin.images.content;

import java.io.IOException;

/** Why an image cannot be had, in words for the user. They hold nothing that a registry or an image wrote. */
public final class Unreadable extends IOException {
    public Unreadable(String reason) {
        super(reason);
    }
}
