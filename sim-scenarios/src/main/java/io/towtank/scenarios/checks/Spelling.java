package io.towtank.scenarios.checks;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Notices that a run has a check's reason in another case, as {@code OutOfpods} for {@code OutOfPods}. */
final class Spelling {
    private final String written;
    private @Nullable String meant;

    Spelling(String written) {
        this.written = written;
    }

    /** Whether that reason is the one that was meant. */
    boolean see(String reason) {
        boolean near = reason.equalsIgnoreCase(written) && !reason.equals(written);
        meant = near ? reason : meant;
        return near;
    }

    Optional<String> doubt() {
        return Optional.ofNullable(meant)
                .map(reason -> "the reason \"" + written + "\" is matched exactly; did you mean \"" + reason + "\"?");
    }
}
