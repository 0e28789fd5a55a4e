package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.between;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.requiredOneOf;
import static io.towtank.core.api.rules.Validation.text;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class Ingresses extends KindRules<Unstructured> {
    Ingresses() {
        super(StockKinds.builtIn("Ingress"));
        addSubresources("status");
    }

    /** A cluster may hold Ingresses that were written under the laxer rules of older versions. */
    @Override
    public void validateCreate(Unstructured ingress, boolean snapshot) {
        if (!snapshot) {
            validate(ingress);
        }
    }

    @Override
    public void validate(Unstructured ingress) {
        Fields spec = ingress.spec();
        if (!spec.has("defaultBackend") && spec.list("rules").isEmpty()) {
            throw invalid("spec", null, "either `defaultBackend` or `rules` must be specified");
        }
        under("spec", () -> {
            inside(spec, "defaultBackend", Ingresses::validateBackend);
            forEach(spec, "rules", Ingresses::validateRule);
            forEach(spec, "tls", Ingresses::validateTls);
            if (spec.has("ingressClassName")) {
                NameRules.subdomain("ingressClassName", spec.string("ingressClassName", ""));
            }
        });
    }

    private static void validateTls(Fields tls) {
        List<String> hosts = tls.strings("hosts");
        for (int i = 0; i < hosts.size(); i++) {
            validateHost("hosts[" + i + "]", hosts.get(i));
        }
        if (!tls.string("secretName", "").isEmpty()) {
            NameRules.subdomain("secretName", tls.string("secretName", ""));
        }
    }

    private static void validateRule(Fields rule) {
        String host = rule.string("host", "");
        if (host.matches("\\d{1,3}(\\.\\d{1,3}){3}")) {
            throw invalid("host", host, "must be a DNS name, not an IP address");
        } else if (!host.isEmpty()) {
            validateHost("host", host);
        }
        inside(rule, "http", http -> {
            if (http.list("paths").isEmpty()) {
                throw required("paths", "");
            }
            forEach(http, "paths", Ingresses::validatePath);
        });
    }

    private static void validateHost(String field, String host) {
        String domain = host.startsWith("*.") ? host.substring(2) : host;
        if (domain.contains("*")) {
            throw invalid(
                    field,
                    host,
                    "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain");
        }
        NameRules.subdomain(field, domain);
    }

    private static void validatePath(Fields entry) {
        if (!entry.has("pathType")) {
            throw required("pathType", "pathType must be specified");
        }
        boolean strict = !requiredOneOf(entry, "pathType", "Exact", "ImplementationSpecific", "Prefix")
                .equals("ImplementationSpecific");
        String path = entry.string("path", "");
        if (!path.startsWith("/") && (strict || !path.isEmpty())) {
            throw invalid("path", path, "must be an absolute path");
        }
        for (String part : List.of("//", "/./", "/../", "%2f", "%2F")) {
            if (strict && path.contains(part)) {
                throw invalid("path", path, "must not contain '" + part + "'");
            }
        }
        for (String end : List.of("/..", "/.")) {
            if (strict && path.endsWith(end)) {
                throw invalid("path", path, "cannot end with '" + end + "'");
            }
        }
        under("backend", () -> validateBackend(entry.object("backend")));
    }

    private static void validateBackend(Fields backend) {
        if (backend.has("resource") == backend.has("service")) {
            throw invalid(
                    "",
                    "",
                    backend.has("service")
                            ? "cannot set both resource and service backends"
                            : "resource or service backend is required");
        }
        inside(backend, "resource", resource -> {
            text(resource, "kind");
            text(resource, "name");
        });
        if (backend.has("service")) {
            inside(backend, "service", service -> NameRules.letterLabel("name", text(service, "name")));
            Fields port = backend.object("service").object("port");
            boolean named = !port.string("name", "").isEmpty();
            if (named == (port.number("number", 0) != 0)) {
                throw named
                        ? invalid("", "", "cannot set both port name & port number")
                        : required("", "port name or number is required");
            } else if (!named) {
                under("service.port", () -> between(port, "number", 1, 65_535));
            }
        }
    }
}
