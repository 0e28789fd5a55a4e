package io.towtank.core.actor;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.text.Words;
import java.util.List;

/** Switches for what no release of Kubernetes has. All are off unless these are given to the builder. */
public final class FeatureGates implements Extension {
    /** Lets a spread constraint's {@code fallbackCriteria} act, as KEP-3990 proposes. */
    public static final String SPREAD_FALLBACK = "PodTopologySpreadFallbackMode";

    public static final Form FORM = Form.EMPTY.field(
            SPREAD_FALLBACK,
            Types.BOOLEAN,
            false,
            "Lets a spread constraint's `fallbackCriteria` act, as KEP-3990 proposes.");

    private static final List<String> KNOWN = FORM.names();

    private final List<String> enabled;

    private FeatureGates(List<String> enabled) {
        this.enabled = enabled;
    }

    /**
     * These gates on, and all others off.
     *
     * @throws BadInputException for a name that is not known
     */
    public static FeatureGates enabling(String... names) {
        for (String name : names) {
            if (!KNOWN.contains(name)) {
                throw new BadInputException(Words.unknown("feature gate", name, KNOWN));
            }
        }
        return new FeatureGates(List.of(names));
    }

    public static FeatureGates of(Input input) {
        input.only("feature gate", KNOWN);
        return new FeatureGates(
                KNOWN.stream().filter(name -> input.get(name).bool(false)).toList());
    }

    public boolean isEnabled(String name) {
        return enabled.contains(name);
    }
}
