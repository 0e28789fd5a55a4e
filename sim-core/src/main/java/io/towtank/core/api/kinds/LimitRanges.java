package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.canonical;
import static io.towtank.core.api.rules.Edits.each;
import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.requiredOneOf;

import io.towtank.core.api.rules.Edits;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.List;
import java.util.Map;

final class LimitRanges extends SpecRules {
    /** Each of a range's values is at most those after it. */
    private static final List<String> ASCENDING = List.of("min", "defaultRequest", "default", "max");

    LimitRanges() {
        super(Kind.LIMIT_RANGE);
    }

    @Override
    Fields defaultSpec(Fields spec) {
        return each(spec, "limits", LimitRanges::limit);
    }

    /** A container's default limit falls back on the maximum; its default request on that, and then on the minimum. */
    private static Fields limit(Fields given) {
        Fields item = canonical(given, "max", "min", "default", "defaultRequest", "maxLimitRequestRatio");
        if (!item.string("type", "").equals("Container")) {
            return item;
        }
        Fields limits = fill(item.object("default"), item.object("max"));
        Fields requests = fill(fill(item.object("defaultRequest"), limits), item.object("min"));
        return item.withUnlessZero("default", Edits.resourceList(Resources.quantities(limits)))
                .withUnlessZero("defaultRequest", Edits.resourceList(Resources.quantities(requests)));
    }

    @Override
    void validateSpec(Fields spec) {
        forEach(spec, "limits", item -> {
            requiredOneOf(item, "type", "Container", "Pod", "PersistentVolumeClaim");
            for (int low = 0; low < ASCENDING.size(); low++) {
                for (int high = ASCENDING.size() - 1; high > low; high--) {
                    atMost(item, ASCENDING.get(low), ASCENDING.get(high));
                }
            }
        });
    }

    private static void atMost(Fields item, String low, String high) {
        Map<String, Quantity> bounds = Resources.quantities(item.object(high));
        Resources.quantities(item.object(low)).forEach((name, value) -> {
            Quantity bound = bounds.get(name);
            if (bound != null && value.compareTo(bound) > 0) {
                throw invalid(
                        low + "[" + name + "]",
                        value.toString(),
                        low + " value " + value + " is greater than " + high + " value " + bound);
            }
        });
    }
}
