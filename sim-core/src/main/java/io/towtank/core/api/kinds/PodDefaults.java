package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.canonical;
import static io.towtank.core.api.rules.Edits.each;
import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Edits.present;

import io.towtank.core.api.rules.Edits;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The defaults of a pod's spec, which depend on nothing else in the cluster. */
public final class PodDefaults {

    private static final Fields SPEC = Fields.of(
            "restartPolicy", "Always",
            "terminationGracePeriodSeconds", 30,
            "dnsPolicy", "ClusterFirst",
            "securityContext", Fields.EMPTY,
            "schedulerName", "default-scheduler");
    private static final Fields CONTAINER = Fields.of(
            "resources", Fields.EMPTY,
            "terminationMessagePath", "/dev/termination-log",
            "terminationMessagePolicy", "File");
    private static final Fields PORT = Fields.of("protocol", "TCP");
    private static final Fields HTTP_GET = Fields.of("path", "/", "scheme", "HTTP");
    private static final Fields PROBE =
            Fields.of("timeoutSeconds", 1, "periodSeconds", 10, "successThreshold", 1, "failureThreshold", 3);

    private static final List<String> FILE_VOLUMES = List.of("configMap", "secret", "projected", "downwardAPI");
    private static final int FILE_MODE = 0644;
    private static final int TOLERATION_SECONDS = 300;

    // Containers are shared far more often than whole specs, which in a dump differ by a volume's name.
    private record Defaulted(Fields container) {}

    private PodDefaults() {}

    /** What a pod and a workload's template both get. */
    static Fields ofTemplate(Fields given) {
        Fields spec = containers(
                fill(ZeroValues.dropped(given), SPEC),
                container -> container
                        .decoded(Defaulted.class, fields -> new Defaulted(container(fields)))
                        .container());
        String account = spec.string("serviceAccountName", spec.string("serviceAccount", ""));
        spec = spec.withUnlessZero("serviceAccountName", account).withUnlessZero("serviceAccount", account);
        spec = present(canonical(spec, "overhead"), "resources", PodDefaults::resources);
        return each(spec, "volumes", PodDefaults::volume);
    }

    public static Fields ofPod(Fields given) {
        Fields spec = containers(
                        ofTemplate(given), container -> container.edit("resources", PodDefaults::requestLimits))
                .withDefault("enableServiceLinks", true);
        if (spec.number("terminationGracePeriodSeconds", 0) < 0) {
            spec = spec.with("terminationGracePeriodSeconds", 1);
        }
        if (spec.bool("hostNetwork", false)) {
            UnaryOperator<Fields> onHost =
                    port -> port.number("hostPort", 0) == 0 ? port.with("hostPort", port.get("containerPort")) : port;
            spec = containers(spec, container -> each(container, "ports", onHost));
        }
        return spec.object("resources").object("limits").isEmpty() ? spec : podLevelRequests(spec);
    }

    /** The admission plugin DefaultTolerationSeconds. A mirror pod tolerates every NoExecute taint instead. */
    public static Fields withTolerations(Fields given, boolean mirror) {
        Fields noExecute = Fields.of("operator", "Exists", "effect", "NoExecute");
        Fields spec = mirror ? Edits.including(given, "tolerations", noExecute) : given;
        for (String taint : List.of(Taint.NOT_READY, Taint.UNREACHABLE)) {
            boolean covered = false;
            for (Fields toleration : spec.objects("tolerations")) {
                String key = toleration.string("key", "");
                String effect = toleration.string("effect", "");
                covered |= (key.isEmpty() || key.equals(taint)) && (effect.isEmpty() || effect.equals("NoExecute"));
            }
            if (!covered) {
                Fields added =
                        Fields.builder().put("key", taint).putAll(noExecute).build();
                spec = Edits.including(spec, "tolerations", added.with("tolerationSeconds", TOLERATION_SECONDS));
            }
        }
        return spec;
    }

    static Fields containers(Fields spec, UnaryOperator<Fields> change) {
        return each(each(spec, "initContainers", change), "containers", change);
    }

    /** Folds {@code matchLabelKeys} and {@code mismatchLabelKeys} into their selectors, with the pod's own values. */
    public static Fields withLabelKeys(Fields spec, Labels labels) {
        UnaryOperator<Fields> term =
                fields -> fold(fold(fields, "matchLabelKeys", "In", labels), "mismatchLabelKeys", "NotIn", labels);
        UnaryOperator<Fields> terms = affinity -> each(
                each(affinity, NodeAffinity.REQUIRED, term),
                NodeAffinity.PREFERRED,
                weighted -> present(weighted, "podAffinityTerm", term));
        return present(
                each(spec, "topologySpreadConstraints", term),
                "affinity",
                affinity -> present(present(affinity, "podAffinity", terms), "podAntiAffinity", terms));
    }

    private static Fields fold(Fields term, String keys, String operator, Labels labels) {
        Fields result = term;
        for (String key : term.strings(keys)) {
            String value = labels.get(key);
            if (value != null) {
                Fields expression = Fields.of("key", key, "operator", operator, "values", List.of(value));
                result = present(
                        result, "labelSelector", selector -> Edits.including(selector, "matchExpressions", expression));
            }
        }
        return result;
    }

    private static Fields container(Fields given) {
        Fields container = fill(ZeroValues.dropped(given), CONTAINER).edit("resources", PodDefaults::resources);
        container = fill(container, Fields.of("imagePullPolicy", pullPolicy(container.string("image", ""))));
        container = each(container, "ports", port -> fill(port, PORT));
        UnaryOperator<Fields> source = from -> present(from, "fieldRef", ref -> ref.withDefault("apiVersion", "v1"));
        container = each(container, "env", variable -> present(variable, "valueFrom", source));
        for (String probe : ContainerValidation.PROBES) {
            container = present(container, probe, PodDefaults::probe);
        }
        return container;
    }

    private static String pullPolicy(String image) {
        int digest = image.indexOf('@');
        String name = digest < 0 ? image : image.substring(0, digest);
        boolean tagged = name.lastIndexOf(':') > name.lastIndexOf('/');
        return name.endsWith(":latest") || (!tagged && digest < 0) ? "Always" : "IfNotPresent";
    }

    private static Fields probe(Fields given) {
        Fields probe = present(given, "httpGet", get -> fill(get, HTTP_GET));
        for (String key : PROBE.keys()) {
            probe = probe.number(key, 0) == 0 ? probe.with(key, PROBE.get(key)) : probe;
        }
        return probe;
    }

    private static Fields volume(Fields given) {
        Fields volume = given.without("name").isEmpty() ? given.with("emptyDir", Fields.EMPTY) : given;
        for (String source : FILE_VOLUMES) {
            volume = present(volume, source, files -> files.withDefault("defaultMode", FILE_MODE));
        }
        volume = present(volume, "hostPath", path -> path.withDefault("type", ""));
        UnaryOperator<Fields> claim = template -> template.edit("spec", PodDefaults::claimSpec);
        return present(volume, "ephemeral", ephemeral -> present(ephemeral, "volumeClaimTemplate", claim));
    }

    static Fields claimSpec(Fields spec) {
        return present(spec.withDefault("volumeMode", "Filesystem"), "resources", PodDefaults::resources);
    }

    private static Fields resources(Fields resources) {
        return canonical(resources, "limits", "requests");
    }

    private static Fields requestLimits(Fields resources) {
        Fields limits = resources.object("limits");
        return limits.isEmpty() ? resources : resources.edit("requests", requests -> fill(requests, limits));
    }

    /** Beside pod-level limits, a missing request is the containers' total, or else the limit. */
    private static Fields podLevelRequests(Fields spec) {
        Map<String, Quantity> total = PodSpec.of(spec).containersTotal("requests");
        total.keySet().retainAll(List.of(Resources.CPU, Resources.MEMORY));
        return spec.edit(
                "resources",
                resources -> requestLimits(
                        resources.edit("requests", requests -> fill(requests, Edits.resourceList(total)))));
    }
}
