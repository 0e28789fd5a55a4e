package io.towtank.core.kubelet;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An amount of bytes that is given as a quantity, or else as a share of a capacity. */
record Threshold(@Nullable Quantity quantity, float share) {
    static final Threshold NONE = new Threshold(null, 0);

    static Threshold of(Input input) {
        String text = input.text();
        if (!text.endsWith("%")) {
            return new Threshold(input.nonNegativeQuantity(), 0);
        }
        String number = text.substring(0, text.length() - 1);
        if (!number.matches("[0-9]{1,3}(\\.[0-9]+)?") || Float.parseFloat(number) > 100) {
            throw input.error("\"" + text + "\" is not a percentage from 0% to 100%");
        }
        // The kubelet holds percentages in single precision, which shows in a node's allocatable.
        return new Threshold(null, Float.parseFloat(number) / 100);
    }

    long of(long capacity) {
        return quantity != null ? quantity.whole() : (long) ((double) capacity * share);
    }

    String text(long capacity) {
        return (quantity != null ? quantity : Quantity.of(Resources.MEMORY, of(capacity))).toString();
    }

    /** Written out, because linking a record's own slows every start. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Threshold that
                && Objects.equals(quantity, that.quantity)
                && Float.compare(share, that.share) == 0;
    }

    @Override
    public int hashCode() {
        return Objects.hash(quantity, share);
    }
}
