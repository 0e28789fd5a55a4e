package io.towtank.plugins.controllers.quota;

import io.towtank.core.api.rules.Kinds;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What each object is charged under one quota, and the sums. */
final class QuotaUsage {

    private final Kinds rules;
    private final Unstructured quota;
    private final List<Kind<?>> kinds;
    private final boolean knowsEveryKind;
    private final Map<Key<?>, Map<String, Quantity>> charges = new HashMap<>();
    private final Map<String, Quantity> used = new TreeMap<>();

    QuotaUsage(Kinds rules, Unstructured quota, QuotaKinds.Counted counted) {
        this.rules = rules;
        this.quota = quota;
        this.kinds = counted.kinds();
        this.knowsEveryKind = counted.complete();
        quota.spec().object("hard").keys().forEach(name -> used.put(name, Quantity.ZERO));
    }

    /** Whether it still fits that version of the quota. It does not once a kind that the quota counts first appears. */
    boolean isFor(Unstructured other, QuotaKinds quotaKinds) {
        return quota.spec().equals(other.spec())
                && (knowsEveryKind || kinds.equals(quotaKinds.under(other).kinds()));
    }

    /** Charges what that version uses, or for {@code null} nothing. Tells whether the charge has changed. */
    boolean charge(Key<?> key, @Nullable ApiObject object, long now) {
        Map<String, Quantity> usage =
                object != null && kinds.contains(key.kind()) && rules.of(object).isUnder(quota, object)
                        ? rules.of(object).quotaUsage(object, now)
                        : null;
        Map<String, Quantity> old = usage == null ? charges.remove(key) : charges.put(key, usage);
        if (Objects.equals(old, usage)) {
            return false;
        }
        used.replaceAll((name, sum) -> sum.minus(amount(old, name)).plus(amount(usage, name)));
        return true;
    }

    private static Quantity amount(@Nullable Map<String, Quantity> usage, String name) {
        return usage == null ? Quantity.ZERO : usage.getOrDefault(name, Quantity.ZERO);
    }

    /** Whether more is in use than that status says. */
    boolean exceeds(Fields status) {
        return anyComparison(status, order -> order > 0);
    }

    /** Whether more or less is in use than that status says. */
    boolean differsFrom(Fields status) {
        return anyComparison(status, order -> order != 0);
    }

    private boolean anyComparison(Fields status, IntPredicate wanted) {
        Map<String, Quantity> said = Resources.quantities(status.object("used"));
        for (Map.Entry<String, Quantity> sum : used.entrySet()) {
            if (wanted.test(sum.getValue().compareTo(amount(said, sum.getKey())))) {
                return true;
            }
        }
        return false;
    }

    Fields status() {
        Fields.Builder sums = Fields.builder();
        used.forEach((name, sum) -> sums.put(name, sum.toString()));
        return Fields.builder()
                .putUnlessZero("hard", quota.spec().object("hard"))
                .putUnlessZero("used", sums.build())
                .build();
    }
}
