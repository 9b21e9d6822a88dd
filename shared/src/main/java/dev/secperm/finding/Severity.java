package dev.secperm.finding;

import java.util.Locale;

/** How much a finding matters, from least to most. */
public enum Severity {
    INFO,
    WARNING,
    ERROR;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
