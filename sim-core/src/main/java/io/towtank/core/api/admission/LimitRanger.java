package io.towtank.core.api.admission;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.rules.Edits;
import io.towtank.core.api.store.Storage;
import io.towtank.core.manifest.reader.Memo;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The admission plugin LimitRanger: the defaults and bounds that a namespace's LimitRanges set. */
final class LimitRanger implements AdmissionPlugin {
    static final String ANNOTATION = "kubernetes.io/limit-ranger";

    private final Storage storage;
    /** For each pod spec, the ranges that it last passed. */
    private final Memo<Fields, List<Unstructured>> passed = new Memo<>();

    LimitRanger(Storage storage) {
        this.storage = storage;
    }

    @Override
    public void validate(ApiObject object, Request request) {
        List<Unstructured> ranges = storage.list(Kind.LIMIT_RANGE, object.namespace());
        if (ranges.isEmpty() || request.snapshot()) {
            return;
        }
        if (object instanceof Pod pod
                && !(request.before() instanceof Pod stored && Resizes.haveSameSize(stored.spec(), pod.spec()))
                && !ranges.equals(passed.get(pod.specFields()))) {
            checkPod(pod.key(), pod.spec(), ranges);
            passed.put(pod.specFields(), ranges);
        } else if (object instanceof Unstructured claim
                && object.kind().equals(Kind.PERSISTENT_VOLUME_CLAIM)
                && !(request.before() instanceof Unstructured old && old.spec().equals(claim.spec()))) {
            checkClaim(claim, ranges);
        }
    }

    /** The spec with the ranges' defaults. What was set is added to {@code notes}, in the words of the annotation. */
    static Fields withDefaults(Fields spec, List<Unstructured> ranges, List<String> notes) {
        Fields result = spec;
        for (Unstructured range : ranges) {
            for (Fields item : range.spec().objects("limits")) {
                if (item.string("type", "").equals("Container")) {
                    result = Edits.each(result, "containers", each -> withDefaults(each, "container", item, notes));
                    result = Edits.each(
                            result, "initContainers", each -> withDefaults(each, "init container", item, notes));
                }
            }
        }
        return result;
    }

    private static Fields withDefaults(Fields container, String role, Fields item, List<String> notes) {
        Fields resources = container.object("resources");
        for (String side : List.of("request", "limit")) {
            Fields defaults = item.object(side.equals("limit") ? "default" : "defaultRequest");
            Fields given = resources.object(side + "s");
            List<String> set = defaults.keys().stream()
                    .filter(name -> !given.has(name))
                    .sorted()
                    .toList();
            if (!set.isEmpty()) {
                resources = resources.with(side + "s", Edits.fill(given, defaults));
                notes.add(String.join(", ", set) + " " + side + " for " + role + " " + container.string("name", ""));
            }
        }
        return container.with("resources", resources);
    }

    private static void checkPod(Key<?> pod, PodSpec spec, List<Unstructured> ranges) {
        for (Unstructured range : ranges) {
            Set<String> faults = new LinkedHashSet<>();
            for (Fields item : range.spec().objects("limits")) {
                String type = item.string("type", "");
                if (type.equals("Pod")) {
                    check(item, total(spec, "requests"), total(spec, "limits"), faults);
                } else if (type.equals("Container")) {
                    for (List<Container> group : List.of(spec.containers(), spec.initContainers())) {
                        group.forEach(each -> check(
                                item,
                                Resources.quantities(each.fields(), "requests"),
                                Resources.quantities(each.fields(), "limits"),
                                faults));
                    }
                }
            }
            refuse(pod, "spec.containers", faults);
        }
    }

    private static void checkClaim(Unstructured claim, List<Unstructured> ranges) {
        Map<String, Quantity> requests = Resources.quantities(claim.spec(), "requests");
        for (Unstructured range : ranges) {
            Set<String> faults = new LinkedHashSet<>();
            for (Fields item : range.spec().objects("limits")) {
                if (item.string("type", "").equals("PersistentVolumeClaim")) {
                    check(item, requests, null, faults);
                }
            }
            refuse(claim.key(), "spec.resources.requests", faults);
        }
    }

    /** A claim has no limits at all, and is bounded by its request alone. */
    private static void check(
            Fields item, Map<String, Quantity> requests, @Nullable Map<String, Quantity> limits, Set<String> faults) {
        String per = " per " + item.string("type", "") + " is ";
        Resources.quantities(item.object("min")).forEach((name, min) -> {
            String rule = "minimum " + name + " usage" + per + min;
            bound(rule, min, -1, "request", requests.get(name), limits == null ? null : limits.get(name), faults);
        });
        Resources.quantities(item.object("max")).forEach((name, max) -> {
            String rule = "maximum " + name + " usage" + per + max;
            if (limits == null) {
                bound(rule, max, 1, "request", requests.get(name), null, faults);
            } else {
                bound(rule, max, 1, "limit", limits.get(name), requests.get(name), faults);
            }
        });
        if (limits != null) {
            Resources.quantities(item.object("maxLimitRequestRatio")).forEach((name, most) -> {
                String rule = name + " max limit to request ratio" + per + most + ", but ";
                double request = requests.getOrDefault(name, Quantity.ZERO).millis();
                double limit = limits.getOrDefault(name, Quantity.ZERO).millis();
                if (request == 0 || limit == 0) {
                    String side = request == 0 ? "request" : "limit";
                    faults.add(rule + "no " + side + " is specified or " + side + " is 0");
                } else if (limit / request * 1000 > most.millis()) {
                    faults.add(rule + String.format(Locale.ROOT, "provided ratio is %f", limit / request));
                }
            });
        }
    }

    /** The amount on that side must be given, and neither it nor the other may lie in that direction of the bound. */
    private static void bound(
            String rule,
            Quantity bound,
            int direction,
            String side,
            @Nullable Quantity amount,
            @Nullable Quantity other,
            Set<String> faults) {
        if (amount == null) {
            faults.add(rule + ".  No " + side + " is specified");
        } else if (amount.compareTo(bound) * direction > 0) {
            faults.add(rule + ", but " + side + " is " + amount);
        } else if (other != null && other.compareTo(bound) * direction > 0) {
            faults.add(rule + ", but " + (side.equals("limit") ? "request" : "limit") + " is " + other);
        }
    }

    /** Without the overhead. */
    private static Map<String, Quantity> total(PodSpec spec, String side) {
        Map<String, Quantity> total = spec.containersTotal(side);
        total.putAll(Resources.quantities(spec.fields(), side));
        return total;
    }

    private static void refuse(Key<?> key, String field, Collection<String> faults) {
        if (!faults.isEmpty()) {
            throw ApiException.forbidden(
                    key, field, faults.size() == 1 ? faults.iterator().next() : new ArrayList<>(faults).toString());
        }
    }
}
