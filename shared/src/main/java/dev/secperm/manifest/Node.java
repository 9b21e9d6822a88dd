package dev.secperm.manifest;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON value. It has a position if it was read from a file. */
public sealed interface Node permits Mapping, Node.Sequence, Node.Text, Node.Int, Node.Real, Node.Bool, Node.Null {
    @Nullable
    Provenance at();

    /** The type's name as an error message gives it. */
    String typeName();

    record Sequence(List<Node> items, @Nullable Provenance at) implements Node {
        @Override
        public String typeName() {
            return "a list";
        }
    }

    record Text(String value, @Nullable Provenance at) implements Node {
        @Override
        public String typeName() {
            return "a string";
        }
    }

    /** A whole number. The spelling tells {@code 0620} from {@code 400}. */
    record Int(long value, String spelling, @Nullable Provenance at) implements Node {
        @Override
        public String typeName() {
            return "a number";
        }
    }

    record Real(double value, @Nullable Provenance at) implements Node {
        @Override
        public String typeName() {
            return "a fraction or an oversized number";
        }
    }

    record Bool(boolean value, @Nullable Provenance at) implements Node {
        @Override
        public String typeName() {
            return "a boolean";
        }
    }

    record Null(@Nullable Provenance at) implements Node {
        @Override
        public String typeName() {
            return "null";
        }
    }
}
