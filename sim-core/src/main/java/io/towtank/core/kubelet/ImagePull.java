package io.towtank.core.kubelet;

import io.towtank.core.engine.Range;
import org.jspecify.annotations.Nullable;

/**
 * What a pull of a container's image does.
 *
 * @param time how long it takes, or takes to fail; {@code null} if nobody said so
 */
record ImagePull(@Nullable Range time, boolean fails) {
    /** Unless something is said of its pull, an image is on every node. */
    boolean isDeclared() {
        return time != null || fails;
    }
}
