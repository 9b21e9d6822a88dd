package dev.secperm.admission.cel;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Kubernetes quantity, such as {@code 5Gi} or {@code 100m}. Equal amounts are equal, however they were written. */
public record Quantity(BigDecimal amount) {
    private static final Pattern FORM = Pattern.compile(
            "([-+]?(?:[0-9]{1,40}(?:\\.[0-9]{0,40})?|\\.[0-9]{1,40}))(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?[0-9]{1,2}))?");
    private static final String DECIMAL_SUFFIXES = "num kMGTPE";
    private static final int NANO = 9;

    public Quantity {
        amount = amount.setScale(NANO, RoundingMode.UP);
    }

    /** Null if the text is not a quantity. */
    public static @Nullable Quantity parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            return null;
        }
        BigDecimal number = new BigDecimal(form.group(1));
        if (form.group(2) != null) {
            return new Quantity(number.multiply(BigDecimal.valueOf(1024).pow("KMGTPE".indexOf(form.group(2)) + 1)));
        }
        int exponent = form.group(4) == null ? 0 : Integer.parseInt(form.group(4));
        return new Quantity(number.scaleByPowerOfTen(
                form.group(3) == null ? exponent : 3 * DECIMAL_SUFFIXES.indexOf(form.group(3)) - NANO));
    }

    /** As the API server writes it back, such as {@code 500m} for 0.5. Null if the text is not a quantity. */
    public static @Nullable String canonical(String text) {
        Quantity quantity = parse(text);
        if (quantity == null || quantity.amount.signum() == 0) {
            return quantity == null ? null : "0";
        }
        boolean binary = text.endsWith("i")
                && quantity.integer()
                && quantity.amount.abs().longValue() >= 1024;
        BigInteger base = BigInteger.valueOf(binary ? 1024 : 1000);
        BigInteger number = binary ? quantity.amount.toBigInteger() : quantity.amount.unscaledValue();
        int step = binary ? DECIMAL_SUFFIXES.indexOf(' ') : 0;
        for (; step < DECIMAL_SUFFIXES.length() - 1 && number.mod(base).signum() == 0; step++) {
            number = number.divide(base);
        }
        String suffix = DECIMAL_SUFFIXES.substring(step, step + 1).strip();
        return number + (binary && !suffix.isEmpty() ? suffix.toUpperCase(Locale.ROOT) + "i" : suffix);
    }

    boolean integer() {
        return amount.stripTrailingZeros().scale() <= 0 && amount.toBigInteger().bitLength() < Long.SIZE;
    }

    @Override
    public String toString() {
        return amount.stripTrailingZeros().toPlainString();
    }
}
