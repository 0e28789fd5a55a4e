package io.towtank.plugins.controllers.quota;

import io.towtank.core.api.rules.Kinds;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Finds the kinds whose objects can count towards a quota, once for all quotas that limit the same resources. */
final class QuotaKinds {
    private final Kinds rules;
    private final Supplier<List<Kind<?>>> discovery;
    private final Map<List<String>, Counted> byResources = new HashMap<>();
    private List<Kind<?>> known = List.of();

    /** @param complete whether each of the quota's resources is used by one of these kinds */
    record Counted(List<Kind<?>> kinds, boolean complete) {}

    QuotaKinds(Kinds rules, Supplier<List<Kind<?>>> discovery) {
        this.rules = rules;
        this.discovery = discovery;
    }

    Counted under(Unstructured quota) {
        List<Kind<?>> present = discovery.get();
        if (!present.equals(known)) {
            known = List.copyOf(present);
            byResources.clear();
        }
        return byResources.computeIfAbsent(
                List.copyOf(quota.spec().object("hard").keys()), this::find);
    }

    private Counted find(List<String> names) {
        List<Kind<?>> kinds = known.stream()
                .filter(kind -> names.stream().anyMatch(rules.of(kind)::usesQuota))
                .toList();
        return new Counted(
                kinds,
                names.stream()
                        .allMatch(name ->
                                kinds.stream().anyMatch(kind -> rules.of(kind).usesQuota(name))));
    }
}
