package io.towtank.core.gaps;

import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.WorkloadTemplate;
import java.util.List;

/** The fields of a pod's spec that are stored and do not act. */
final class TemplateGaps {

    static final Gap PROBE_PORT = Gap.hindrance("probe-port", "A probe names a port that its container lacks.");

    private static final List<String> PROBES = List.of("startupProbe", "livenessProbe", "readinessProbe");

    private TemplateGaps() {}

    static void inTemplate(WorkloadTemplate template, Reporter reporter) {
        Key<?> key = template.workload().key();
        for (Fields container : template.spec().objects("containers")) {
            for (String probe : PROBES) {
                if (container.has(probe)) {
                    inProbe(container, probe, key, reporter);
                }
            }
        }
    }

    private static void inProbe(Fields container, String field, Key<?> key, Reporter reporter) {
        Fields probe = container.object(field);
        if (probe.object(probe.has("httpGet") ? "httpGet" : "tcpSocket").get("port") instanceof String port
                && container.objects("ports").stream().noneMatch(each -> port.equals(each.get("name")))) {
            reporter.report(PROBE_PORT.about(
                    key,
                    "the " + field + " of the container " + container.string("name", "") + " names the port " + port
                            + ", which it lacks; the probe passes here, and never would on a real kubelet"));
        }
    }
}
