package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.duplicate;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.text;

import io.towtank.core.api.rules.Formats;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Validates the fields of a Service's spec that concern only the network, which is not simulated. */
public final class ServiceDetails {
    private ServiceDetails() {}

    /** The old spec is empty for a new Service. */
    public static void check(Fields old, Fields spec) {
        String type = spec.string("type", "");
        ports(spec);
        oneOf(spec, "sessionAffinity", "ClientIP", "None");
        oneOf(spec, "internalTrafficPolicy", "Cluster", "Local");
        oneOf(spec, "externalTrafficPolicy", "Cluster", "Local");
        boolean exposed = type.equals("LoadBalancer") || type.equals("NodePort");
        if (exposed && spec.string("clusterIP", "").equals("None")) {
            throw invalid("clusterIP", "None", "may not be set to 'None' for " + type + " services");
        }
        if (type.equals("ExternalName")) {
            text(spec, "externalName");
        }

        // When the type changes, the real server drops what only the old type could have.
        Predicate<String> isSet = key -> spec.has(key) && !Objects.equals(spec.get(key), old.get(key));
        if (!exposed && spec.list("externalIPs").isEmpty() && isSet.test("externalTrafficPolicy")) {
            throw invalid(
                    "externalTrafficPolicy",
                    spec.get("externalTrafficPolicy"),
                    "may only be set for externally-accessible services");
        }
        for (String key : List.of("loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts")) {
            if (!type.equals("LoadBalancer") && isSet.test(key)) {
                throw forbidden(key, "may only be used when `type` is 'LoadBalancer'");
            }
        }
        for (String range : spec.strings("loadBalancerSourceRanges")) {
            if (!Formats.accepts("cidr", range.strip())) {
                throw invalid(
                        "loadBalancerSourceRanges",
                        range,
                        "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)");
            }
        }
    }

    private static void ports(Fields spec) {
        Set<String> names = new HashSet<>();
        Set<String> numbers = new HashSet<>();
        Set<String> nodePorts = new HashSet<>();
        forEach(spec, "ports", port -> {
            if (port.get("name") instanceof String name) {
                NameRules.label("name", name);
                if (!names.add(name)) {
                    throw duplicate("name", name);
                }
            }
            PodDetails.portNumberOrName(port, "targetPort");
            String protocol = "/" + port.get("protocol");
            if (!numbers.add(port.get("port") + protocol)) {
                throw duplicate("port", port.get("port") + protocol);
            }
            if (port.has("nodePort") && !nodePorts.add(port.get("nodePort") + protocol)) {
                throw invalid("nodePort", port.get("nodePort"), "provided port is already allocated");
            }
        });
    }
}
