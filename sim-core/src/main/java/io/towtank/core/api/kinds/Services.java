package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.each;
import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;

import io.towtank.core.actor.Release;
import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Map;

final class Services extends SpecRules {
    private final boolean relaxedNames;

    Services(Release release) {
        super(Kind.SERVICE);
        relaxedNames = release.has(Release.Feature.RELAXED_SERVICE_NAMES);
        addPluralQuota();
        addSubresources("status");
        addCategory("all");
        addMergeKeys("ports", "port", "protocol");
        addSelectableFields("spec.clusterIP", "spec.type");
    }

    @Override
    Fields defaultSpec(Fields given) {
        Fields spec = given.withUnlessZero("selector", given.get("selector"));
        spec = fill(spec, Fields.of("type", "ClusterIP", "sessionAffinity", "None"));
        spec = each(spec, "ports", port -> fill(port, Fields.of("protocol", "TCP", "targetPort", port.get("port"))));
        String type = spec.string("type", "");
        Fields routing = Fields.of("ipFamilies", List.of("IPv4"), "ipFamilyPolicy", "SingleStack")
                .with("internalTrafficPolicy", "Cluster")
                .with("externalTrafficPolicy", type.equals("ClusterIP") ? null : "Cluster")
                .with("allocateLoadBalancerNodePorts", type.equals("LoadBalancer") ? true : null);
        return type.equals("ExternalName") ? spec : fill(spec, routing);
    }

    @Override
    public Unstructured prepareUpdate(Unstructured before, Unstructured after) {
        Fields old = before.spec();
        return after.withSpec(
                fill(after.spec(), Fields.of("clusterIP", old.get("clusterIP"), "clusterIPs", old.get("clusterIPs"))));
    }

    @Override
    public void validateName(String name) {
        NameRules.label("metadata.name", name);
    }

    /** A cluster that has stored such a name has the gate on, whatever its release. */
    @Override
    public void validateCreate(Unstructured service, boolean snapshot) {
        if (!snapshot && !relaxedNames && Character.isDigit(service.name().charAt(0))) {
            throw invalid("metadata.name", service.name(), "a DNS-1035 label must start with an alphabetic character");
        }
        validate(service);
    }

    @Override
    void validateSpec(Fields spec) {
        String type = oneOf(spec, "type", "ClusterIP", "ExternalName", "LoadBalancer", "NodePort");
        if (spec.list("ports").isEmpty()
                && !type.equals("ExternalName")
                && !spec.string("clusterIP", "").equals("None")) {
            throw required("ports", "");
        }
        inside(spec, "selector", NameRules::labels);
        forEach(spec, "ports", port -> {
            ContainerValidation.port(port, "port");
            if (spec.list("ports").size() > 1) {
                Validation.text(port, "name");
            }
        });
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        super.validateUpdate(before, after);
        immutableOnceSet(before, after, "clusterIP");
    }

    @Override
    public boolean usesQuota(String resource) {
        return super.usesQuota(resource) || resource.startsWith("services.");
    }

    @Override
    public Map<String, Quantity> quotaUsage(Unstructured service, long now) {
        Map<String, Quantity> usage = super.quotaUsage(service, now);
        Fields spec = service.spec();
        String type = spec.string("type", "");
        boolean balanced = type.equals("LoadBalancer");
        if (balanced) {
            usage.put("services.loadbalancers", Quantity.parse(1L));
        }
        if (balanced || type.equals("NodePort")) {
            boolean all = !balanced || spec.bool("allocateLoadBalancerNodePorts", true);
            long ports = spec.objects("ports").stream()
                    .filter(port -> all || port.has("nodePort"))
                    .count();
            usage.put("services.nodeports", Quantity.parse(ports));
        }
        return usage;
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.text("Type", "spec.type", ""),
                Column.text("Cluster-IP", "spec.clusterIP", Column.NONE),
                Column.of("External-IP", row -> switch (row.text("spec.type", "")) {
                    case "LoadBalancer" -> row.text("status.loadBalancer.ingress[*].ip", "<pending>");
                    case "ExternalName" -> row.text("spec.externalName", "");
                    default -> row.text("spec.externalIPs[*]", Column.NONE);
                }),
                Column.of(
                        "Port(s)",
                        row -> Column.joined(row.objects("spec.ports[*]").stream()
                                .map(port -> port.get("port") + (port.has("nodePort") ? ":" + port.get("nodePort") : "")
                                        + "/" + port.get("protocol")))),
                Column.AGE,
                Templates.selector());
    }
}
