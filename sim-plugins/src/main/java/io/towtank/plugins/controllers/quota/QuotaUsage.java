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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each object is charged under one quota, and the sums. */
final class QuotaUsage {

    private final Kinds rules;
    private final Unstructured quota;
    private final List<Kind<?>> kinds;
    private final boolean knowsEveryKind;
    private final Map<Key<?>, Map<String, Quantity>> charges = new HashMap<>();
    private final Map<String, Quantity> used = new TreeMap<>();

    QuotaUsage(Kinds rules, Unstructured quota, List<Kind<?>> kinds) {
        this.rules = rules;
        this.quota = quota;
        this.kinds = kinds;
        this.knowsEveryKind = quota.spec().object("hard").keys().stream()
                .allMatch(name -> kinds.stream().anyMatch(kind -> rules.of(kind).usesQuota(name)));
        quota.spec().object("hard").keys().forEach(name -> used.put(name, Quantity.ZERO));
    }

    /** Those of the known kinds whose objects can count towards that quota. */
    static List<Kind<?>> kindsUnder(Kinds rules, Unstructured quota, List<Kind<?>> known) {
        List<String> names = quota.spec().object("hard").keys();
        return known.stream()
                .filter(kind -> names.stream().anyMatch(name -> rules.of(kind).usesQuota(name)))
                .toList();
    }

    /** Whether it still fits that version of the quota. It does not once a kind that the quota counts first appears. */
    boolean isFor(Unstructured other, Supplier<List<Kind<?>>> discovery) {
        return quota.spec().equals(other.spec())
                && (knowsEveryKind || kinds.equals(kindsUnder(rules, other, discovery.get())));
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
        Map<String, Quantity> said = Resources.quantities(status.object("used"));
        return used.entrySet().stream().anyMatch(sum -> sum.getValue().compareTo(amount(said, sum.getKey())) > 0);
    }

    /** Whether more or less is in use than that status says. */
    boolean differsFrom(Fields status) {
        Map<String, Quantity> said = Resources.quantities(status.object("used"));
        return used.entrySet().stream().anyMatch(sum -> sum.getValue().compareTo(amount(said, sum.getKey())) != 0);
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
