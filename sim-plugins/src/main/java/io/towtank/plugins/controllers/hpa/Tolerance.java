package io.towtank.plugins.controllers.hpa;

import io.towtank.core.actor.Release;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;

/** How far below and above its target, as a ratio, a metric may be before anything is scaled. */
record Tolerance(double down, double up) {
    static Tolerance of(Fields spec, HpaSettings settings, Release release) {
        Fields behavior =
                release.has(Release.Feature.HPA_CONFIGURABLE_TOLERANCE) ? spec.object("behavior") : Fields.EMPTY;
        return new Tolerance(of(behavior.object("scaleDown"), settings), of(behavior.object("scaleUp"), settings));
    }

    private static double of(Fields rules, HpaSettings settings) {
        Object own = rules.get("tolerance");
        return own == null ? settings.tolerance() : Quantity.parse(own).toDouble();
    }

    boolean covers(double ratio) {
        return 1 - down <= ratio && ratio <= 1 + up;
    }
}
