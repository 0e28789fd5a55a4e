package io.towtank.core.api.admission;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.kinds.PriorityClasses;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.rules.Edits;
import io.towtank.core.api.store.Storage;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The admission plugins Priority and RuntimeClass. A snapshot keeps what it has, and is never refused. */
final class PodClasses implements AdmissionPlugin {

    private final Storage storage;
    private final Reporter reporter;

    PodClasses(Storage storage, Reporter reporter) {
        this.storage = storage;
        this.reporter = reporter;
    }

    @Override
    public void validate(ApiObject object, Request request) {
        if (object instanceof Unstructured added && object.kind().equals(Kind.PRIORITY_CLASS) && request.isNew()) {
            Unstructured other = added.body().bool("globalDefault", false) ? globalDefault() : null;
            if (other != null) {
                String why =
                        "PriorityClass " + other.name() + " is already marked as default. Only one default can exist";
                throw ApiException.forbidden(object.key(), "globalDefault", why);
            }
        }
    }

    Fields withPriority(Key<?> pod, Fields spec, boolean snapshot) {
        if (snapshot && spec.has("priority")) {
            return spec;
        }
        String name = spec.string("priorityClassName", "");
        Unstructured found = name.isEmpty() ? globalDefault() : storage.get(Kind.PRIORITY_CLASS.key(name));
        if (found == null && !name.isEmpty() && !PriorityClasses.SYSTEM.has(name)) {
            if (!snapshot) {
                throw ApiException.forbidden(
                        pod, "spec.priorityClassName", "no PriorityClass with name " + name + " was found");
            }
            reporter.mistake("missing-class", missingPriorityClass(name));
        }
        Fields body = found == null ? Fields.of("value", PriorityClasses.SYSTEM.get(name)) : found.body();
        long priority = body.number("value", 0);
        String policy = body.string("preemptionPolicy", "PreemptLowerPriority");
        if (spec.number("priority", priority) != priority) {
            throw computed(pod, spec, "priority", "integer value of priority", priority);
        }
        if (!snapshot && !spec.string("preemptionPolicy", policy).equals(policy)) {
            throw computed(pod, spec, "preemptionPolicy", "string value of PreemptionPolicy", policy);
        }
        return spec.withUnlessZero("priorityClassName", found == null ? name : found.name())
                .with("priority", priority)
                .withDefault("preemptionPolicy", policy);
    }

    Fields withRuntime(Key<?> pod, Fields spec, boolean snapshot) {
        String name = spec.string("runtimeClassName", "");
        Unstructured found = name.isEmpty() ? null : storage.get(Kind.RUNTIME_CLASS.key(name));
        Fields body = found == null ? Fields.EMPTY : found.body();
        Fields overhead = body.object("overhead").object("podFixed");
        Fields selector = body.object("scheduling").object("nodeSelector");
        if (!snapshot) {
            if (found == null && !name.isEmpty()) {
                throw rejected(pod, "runtimeClassName", "RuntimeClass \"" + name + "\" not found");
            }
            checkOverhead(pod, spec.object("overhead"), overhead);
            for (String key : selector.keys()) {
                String own = spec.object("nodeSelector").string(key);
                if (own != null && !own.equals(selector.get(key))) {
                    throw ApiException.forbidden(
                            pod,
                            "spec.nodeSelector",
                            "conflict: runtimeClass.scheduling.nodeSelector[" + key + "] = " + selector.get(key)
                                    + "; pod.spec.nodeSelector[" + key + "] = " + own);
                }
            }
        }
        Fields result = overhead.isEmpty() ? spec : spec.withDefault("overhead", overhead);
        result = selector.isEmpty() ? result : result.edit("nodeSelector", own -> Edits.fill(own, selector));
        for (Fields toleration : body.object("scheduling").objects("tolerations")) {
            result = Edits.including(result, "tolerations", toleration);
        }
        return result;
    }

    /** Of several defaults the lowest counts. */
    private @Nullable Unstructured globalDefault() {
        return storage.list(Kind.PRIORITY_CLASS).stream()
                .filter(each -> each.body().bool("globalDefault", false))
                .min(Comparator.comparingLong(each -> each.body().number("value", 0)))
                .orElse(null);
    }

    private String missingPriorityClass(String name) {
        List<String> known = new ArrayList<>(PriorityClasses.SYSTEM.keys());
        storage.list(Kind.PRIORITY_CLASS).forEach(each -> known.add(each.name()));
        return "pods count as priority 0 for their " + Words.unknown("PriorityClass", name, known);
    }

    private static void checkOverhead(Key<?> pod, Fields own, Fields defined) {
        if (!own.isEmpty() && !Resources.quantities(own).equals(Resources.quantities(defined))) {
            throw rejected(
                    pod,
                    "overhead",
                    defined.isEmpty()
                            ? "Pod Overhead set without corresponding RuntimeClass defined Overhead"
                            : "Pod's Overhead doesn't match RuntimeClass's defined Overhead");
        }
    }

    private static ApiException rejected(Key<?> pod, String field, String why) {
        return ApiException.forbidden(pod, "spec." + field, "pod rejected: " + why);
    }

    private static ApiException computed(Key<?> pod, Fields spec, String field, String what, Object value) {
        return ApiException.forbidden(
                pod,
                "spec." + field,
                "the " + what + " (" + spec.get(field)
                        + ") must not be provided in pod spec; priority admission controller computed " + value
                        + " from the given PriorityClass name");
    }
}
