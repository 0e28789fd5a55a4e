package io.towtank.core.gaps;

import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.FieldTrees;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the new pods and workloads that a webhook, an admission policy or Pod Security could refuse or change. */
final class AdmissionGaps {
    static final Gap INJECTION = Gap.hindrance(
            "mutating-webhook", "A new pod, or its namespace, opts in to a mutating webhook, as for a sidecar.");
    static final Gap WEBHOOK_DOWN = Gap.hindrance(
            "webhook-down",
            "A pod or workload is created while the Service of a webhook that matches it and fails closed is down.");
    static final Gap POLICY = Gap.hindrance(
            "admission-policy", "A pod or workload is created that a bound admission policy could deny or change.");
    static final Gap POD_SECURITY = Gap.hindrance(
            "pod-security", "A pod is created in a namespace that enforces a level that the pod may not meet.");

    private static final String GROUP = "admissionregistration.k8s.io";
    private static final String LEVEL = "pod-security.kubernetes.io/enforce";
    private static final List<String> PRIVILEGES = List.of(
            "hostNetwork",
            "hostPID",
            "hostIPC",
            "hostPath",
            "hostPort",
            "hostProcess",
            "privileged",
            "add",
            "sysctls",
            "procMount",
            "seLinuxOptions");

    private final ApiServer server;

    private final ServiceEndpoints endpoints;
    private final Reporter reporter;
    private final Map<Key<?>, Unstructured> configurations = new LinkedHashMap<>();
    private boolean anyLevel;

    AdmissionGaps(ApiServer server, ServiceEndpoints endpoints, Reporter reporter) {
        this.endpoints = endpoints;
        this.server = server;

        this.reporter = reporter;
    }

    void learn(ApiObject object) {
        if (object instanceof Unstructured other) {
            anyLevel |= other.labels().has(LEVEL);
            if (other.kind().group().equals(GROUP)) {
                configurations.put(other.key(), other);
            }
        }
    }

    void forget(ApiObject object) {
        configurations.remove(object.key());
    }

    void created(ApiObject object) {
        if (configurations.isEmpty() || !(object instanceof Pod || WorkloadTemplate.KINDS.contains(object.kind()))) {
            return;
        }
        for (Unstructured configuration : configurations.values()) {
            for (Fields webhook : configuration.body().objects("webhooks")) {
                if (matches(webhook, "rules", object)) {
                    inWebhook(configuration, webhook, object);
                }
            }
            if (configuration.spec().has("policyName")) {
                inBinding(configuration, object);
            }
        }
    }

    private void inWebhook(Unstructured configuration, Fields webhook, ApiObject object) {
        String name = "the webhook " + webhook.string("name", "");
        Fields service = webhook.object("clientConfig").object("service");
        Key<?> backend = Kind.SERVICE.key(service.string("namespace", ""), service.string("name", ""));
        if (webhook.string("failurePolicy", "Fail").equals("Fail") && endpoints.isDown(backend)) {
            String text = name + " is not called, but would refuse new pods while the Service " + backend + " is down";
            report(WEBHOOK_DOWN.about(configuration.key(), text), object);
        }
        if (configuration.kind().name().startsWith("Mutating") && object instanceof Pod && optsIn(webhook, object)) {
            String text = name + " is not called, so new pods lack what it would add, such as a sidecar's requests";
            report(INJECTION.about(configuration.key(), text), object);
        }
    }

    /** Injectors either select by a label, or see every pod and act on those that ask for it. */
    private boolean optsIn(Fields webhook, ApiObject pod) {
        Unstructured namespace = server.get(Kind.NAMESPACE.key(pod.namespace()));
        return Stream.of("namespaceSelector", "objectSelector")
                        .flatMap(field -> Selector.of(webhook.object(field)).requirements().stream())
                        .anyMatch(each -> each.operator() == Requirement.Operator.IN
                                || each.operator() == Requirement.Operator.EXISTS)
                || asksForInjection(pod)
                || (namespace != null && asksForInjection(namespace));
    }

    private static boolean asksForInjection(ApiObject object) {
        return Stream.of(object.labels().toFields(), object.meta().annotations())
                .anyMatch(marks -> marks.keys().stream()
                        .anyMatch(key -> (key.contains("inject") || key.equals("dapr.io/enabled"))
                                && !List.of("false", "disabled").contains(marks.string(key, ""))));
    }

    private void inBinding(Unstructured binding, ApiObject object) {
        String kind = binding.kind().name().replace("Binding", "");
        Unstructured policy = configurations.get(server.kind(binding.kind().apiVersion(), kind)
                .key(binding.spec().string("policyName", "")));
        Fields narrowed = binding.spec().object("matchResources");
        boolean acts = kind.startsWith("Mutating")
                || binding.spec().strings("validationActions").contains("Deny");
        if (acts
                && policy != null
                && matches(policy.spec().object("matchConstraints"), "resourceRules", object)
                && selects(narrowed, object)) {
            report(POLICY.about(policy.key(), "it is not evaluated, so it denies and changes nothing"), object);
        }
    }

    void inPod(Pod pod) {
        Unstructured namespace = anyLevel ? server.get(Kind.NAMESPACE.key(pod.namespace())) : null;
        String level = namespace == null ? null : namespace.labels().get(LEVEL);
        if (namespace != null
                && ("restricted".equals(level)
                        || ("baseline".equals(level) && FieldTrees.hasAny(pod.specFields(), PRIVILEGES)))) {
            String text = "Pod Security admission is not modelled, so its level " + level + " refuses no pod";
            report(POD_SECURITY.about(namespace.key(), text), pod);
        }
    }

    private void report(Diagnostic gap, ApiObject affected) {
        reporter.report(gap.affecting(List.of(affected.key())));
    }

    private boolean matches(Fields matcher, String rules, ApiObject object) {
        return matches(matcher.objects(rules), object.kind()) && selects(matcher, object);
    }

    static boolean matchesPods(List<Fields> rules) {
        return matches(rules, Kind.POD) || WorkloadTemplate.KINDS.stream().anyMatch(kind -> matches(rules, kind));
    }

    private static boolean matches(List<Fields> rules, Kind<?> kind) {
        return rules.stream()
                .anyMatch(rule -> lists(rule, "operations", "CREATE")
                        && lists(rule, "apiGroups", kind.group())
                        && lists(rule, "resources", kind.plural()));
    }

    private static boolean lists(Fields rule, String field, String value) {
        List<String> values = rule.strings(field);
        return values.contains(value) || values.contains("*") || values.contains("*/*");
    }

    private boolean selects(Fields matcher, ApiObject object) {
        Unstructured namespace = server.get(Kind.NAMESPACE.key(object.namespace()));
        return Selector.of(matcher.object("namespaceSelector"))
                        .matches(namespace == null ? Labels.NONE : namespace.labels())
                && Selector.of(matcher.object("objectSelector")).matches(object.labels());
    }
}
