package io.towtank.core.api.admission;

import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.store.Storage;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reports the requests for pods and workloads that a bound admission policy could deny or change. */
final class AdmissionPolicies implements AdmissionPlugin {
    static final Gap POLICY = Gap.hindrance(
            "admission-policy",
            "A bound admission policy could deny or change a request that creates, changes, scales, evicts or deletes a pod or workload.");

    private final Storage storage;
    private final Reporter reporter;
    private final Map<Key<?>, Binding> bindings = new LinkedHashMap<>();
    private final Map<Name, Policy> policies = new HashMap<>();
    private boolean started;

    private record Name(String kind, String name) {}

    private record Policy(Key<?> key, RequestMatcher matcher) {}

    private record Binding(Name policy, RequestMatcher matcher) {}

    AdmissionPolicies(Storage storage, Reporter reporter) {
        this.storage = storage;
        this.reporter = reporter;
    }

    /** The objects of time 0 have been admitted already. */
    void start() {
        started = true;
    }

    void written(ApiObject object, boolean removed) {
        if (!(object instanceof Unstructured given) || !given.kind().group().equals(RequestMatcher.GROUP)) {
            return;
        }
        String kind = given.kind().name();
        Fields spec = given.spec();
        Name name = new Name(kind, given.name());
        bindings.remove(given.key());
        policies.remove(name);
        if (removed) {
            return;
        }
        if (kind.endsWith("Policy")) {
            policies.put(name, new Policy(given.key(), matcher(given, "matchConstraints")));
        } else if (kind.endsWith("Binding") && acts(kind, spec)) {
            Name policy = new Name(kind.replace("Binding", ""), spec.string("policyName", ""));
            bindings.put(given.key(), new Binding(policy, matcher(given, "matchResources")));
        }
    }

    private static boolean acts(String kind, Fields spec) {
        return kind.startsWith("Mutating") || spec.strings("validationActions").contains("Deny");
    }

    private static RequestMatcher matcher(Unstructured object, String field) {
        return object.body()
                .object("spec", spec -> spec.object(field, fields -> RequestMatcher.of(fields, "resourceRules")));
    }

    @Override
    public void intercept(Attempt attempt) {
        ApiObject object = attempt.object();
        if (!started
                || bindings.isEmpty()
                || !(object instanceof Pod || WorkloadTemplate.KINDS.contains(object.kind()))) {
            return;
        }
        for (Binding binding : bindings.values()) {
            Policy policy = policies.get(binding.policy());
            if (policy != null
                    && policy.matcher().matches(attempt, storage)
                    && binding.matcher().selects(attempt, storage)) {
                reporter.report(POLICY.about(policy.key(), "it is not evaluated, so it denies and changes nothing")
                        .affecting(List.of(object.key())));
            }
        }
    }
}
