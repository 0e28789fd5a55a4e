package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;

import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.text.Words;
import java.util.List;
import java.util.Map;

/** Validates a container by itself. */
final class ContainerValidation {
    static final List<String> PROBES = List.of("livenessProbe", "readinessProbe", "startupProbe");

    /** The fields that an init container may have only if it is a sidecar. */
    static final List<String> SIDECAR_FIELDS = List.of("lifecycle", "livenessProbe", "readinessProbe", "startupProbe");

    static final int LAST_PORT = 65_535;
    static final int LONGEST_PORT_NAME = 15;
    private static final List<String> STANDARD = List.of(Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE);
    private static final List<String> PROBE_HANDLERS = List.of("exec", "httpGet", "tcpSocket", "grpc");
    private static final List<String> HOOK_HANDLERS = List.of("exec", "httpGet", "tcpSocket", "sleep");

    private record Good() {}

    private ContainerValidation() {}

    static void check(Fields given) {
        Validation.once(given, Good.class, new Good(), container -> {
            NameRules.label("name", Validation.text(container, "name"));
            Validation.text(container, "image");
            oneOf(container, "imagePullPolicy", "Always", "IfNotPresent", "Never");
            oneOf(container, "restartPolicy", "Always", "Never", "OnFailure");
            inside(container, "resources", ContainerValidation::resources);
            forEach(container, "env", ContainerValidation::variable);
            forEach(container, "volumeMounts", mount -> Validation.text(mount, "mountPath"));
            forEach(container, "ports", port -> {
                port(port, "containerPort");
                Validation.between(port, "hostPort", 0, LAST_PORT);
                NameRules.atMost("name", port.string("name", ""), LONGEST_PORT_NAME);
            });
            PROBES.forEach(name -> inside(container, name, ContainerValidation::probe));
            for (String name : List.of("livenessProbe", "startupProbe")) {
                long threshold = container.object(name).number("successThreshold", 1);
                if (threshold > 1) {
                    throw invalid(name + ".successThreshold", threshold, "must be 1");
                }
            }
        });
    }

    static void resizePolicy(Fields container, String restartPolicy) {
        forEach(container, "resizePolicy", policy -> {
            oneOf(policy, "resourceName", "cpu", "memory");
            if (oneOf(policy, "restartPolicy", "NotRequired", "RestartContainer")
                            .equals("RestartContainer")
                    && restartPolicy.equals("Never")) {
                throw invalid(
                        "restartPolicy", "RestartContainer", "must be 'NotRequired' when `restartPolicy` is 'Never'");
            }
        });
    }

    private static void variable(Fields variable) {
        Validation.text(variable, "name");
        if (variable.has("valueFrom") && !variable.string("value", "").isEmpty()) {
            throw invalid("valueFrom", "", "may not be specified when `value` is not empty");
        }
    }

    static void port(Fields port, String number) {
        if (!port.has(number)) {
            throw required(number, "");
        }
        Validation.between(port, number, 1, LAST_PORT);
        oneOf(port, "protocol", "SCTP", "TCP", "UDP");
    }

    static void resources(Fields resources) {
        inside(resources, "limits", ContainerValidation::resourceList);
        inside(resources, "requests", ContainerValidation::resourceList);
        Map<String, Quantity> limits = Resources.quantities(resources.object("limits"));
        Resources.quantities(resources.object("requests")).forEach((name, request) -> {
            Quantity limit = limits.get(name);
            boolean exact = Resources.isExtended(name) || name.startsWith("hugepages-");
            if (limit == null && exact) {
                throw required("limits", "Limit must be set for non overcommitable resources");
            }
            if (limit != null && (exact ? !limit.equals(request) : limit.compareTo(request) < 0)) {
                throw invalid(
                        "requests",
                        request.toString(),
                        "must be " + (exact ? "" : "less than or ") + "equal to " + name + " limit of " + limit);
            }
        });
    }

    static void notNegative(Fields list) {
        Resources amounts = Resources.of(list);
        for (int i = 0; i < list.size(); i++) {
            String name = list.keyAt(i);
            if (amounts.get(name) < 0) {
                String amount = String.valueOf(Resources.quantities(list).get(name));
                throw invalid("[" + name + "]", amount, "must be greater than or equal to 0");
            }
        }
    }

    private static void resourceList(Fields list) {
        notNegative(list);
        Resources.quantities(list).forEach((name, amount) -> {
            resourceName(name, STANDARD);
            if (Resources.isExtended(name) && amount.millis() % 1000 != 0) {
                throw invalid("[" + name + "]", amount.toString(), "must be an integer");
            }
        });
    }

    static void resourceName(String name, List<String> standard) {
        if (!name.contains("/") && !standard.contains(name) && !name.contains("hugepages-")) {

            throw invalid(
                    "[" + name + "]",
                    name,
                    "must be a standard resource type or fully qualified" + Words.hint(name, standard));
        }
    }

    static void hooks(Fields container, long graceSeconds) {
        for (String name : List.of("postStart", "preStop")) {
            inside(
                    container,
                    "lifecycle",
                    lifecycle -> inside(lifecycle, name, hook -> {
                        oneHandler(hook, HOOK_HANDLERS);
                        long seconds = hook.object("sleep").number("seconds", 0);
                        if (hook.has("sleep") && (seconds < 0 || seconds > graceSeconds)) {
                            throw invalid(
                                    "sleep",
                                    seconds,
                                    "must be non-negative and less than terminationGracePeriodSeconds (" + graceSeconds
                                            + ")");
                        }
                    }));
        }
    }

    private static void oneHandler(Fields action, List<String> known) {
        List<String> handlers = known.stream().filter(action::has).toList();
        if (handlers.isEmpty()) {
            throw required("", "must specify a handler type");
        }
        if (handlers.size() > 1) {
            throw Validation.forbidden(handlers.get(1), "may not specify more than 1 handler type");
        }
    }

    private static void probe(Fields probe) {
        oneHandler(probe, PROBE_HANDLERS);
        Validation.notNegative(probe, "initialDelaySeconds", "timeoutSeconds", "periodSeconds");
        Validation.notNegative(probe, "successThreshold", "failureThreshold");
    }
}
