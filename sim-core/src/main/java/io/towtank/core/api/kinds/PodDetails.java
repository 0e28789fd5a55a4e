package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.between;
import static io.towtank.core.api.rules.Validation.duplicate;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.requiredOneOf;
import static io.towtank.core.api.rules.Validation.text;

import io.towtank.core.api.rules.Formats;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Validates the fields of a pod's spec that a scenario may leave sketchy, since the simulation hardly reads them. */
public final class PodDetails {
    private static final List<String> VALUE_SOURCES =
            List.of("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef");
    private static final List<String> ENV_SOURCES = List.of("configMapRef", "secretRef");
    private static final String ENV_FIELD = "metadata\\.(name|namespace|uid|(labels|annotations)\\['.+'])"
            + "|spec\\.(nodeName|host|serviceAccountName)|status\\.(host|pod)IPs?";
    private static final String ENV_RESOURCE = "(limits|requests)\\.(cpu|memory|ephemeral-storage|hugepages-.+)";

    private PodDetails() {}

    /** The spec has its defaults, and has passed {@link PodValidation}. */
    public static void check(Fields spec) {
        forEach(spec, "volumes", PodDetails::volume);
        forEach(spec, "containers", PodDetails::container);
        forEach(spec, "initContainers", PodDetails::container);
        for (String key : List.of("serviceAccountName", "priorityClassName", "runtimeClassName")) {
            if (spec.has(key)) {
                NameRules.subdomain(key, spec.string(key, ""));
            }
        }
        if (spec.string("dnsPolicy", "").equals("None") && !spec.has("dnsConfig")) {
            throw required("dnsConfig", "must provide `dnsConfig` when `dnsPolicy` is None");
        }
        if (spec.bool("hostPID", false) && spec.bool("shareProcessNamespace", false)) {
            throw invalid("shareProcessNamespace", true, "ShareProcessNamespace and HostPID cannot both be enabled");
        }
        inside(spec, "securityContext", PodDetails::security);
        forEach(spec, "hostAliases", alias -> {
            String ip = alias.string("ip", "");
            if (!Formats.accepts("ipv4", ip) && !Formats.accepts("ipv6", ip)) {
                throw invalid("ip", ip, "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)");
            }
        });
        forEach(spec, "tolerations", toleration -> {
            if (toleration.has("key")) {
                NameRules.qualified("key", toleration.string("key", ""));
            }
            NameRules.labelValue("value", toleration.string("value", ""));
        });
    }

    private static void volume(Fields volume) {
        List<String> types = List.copyOf(volume.without("name").keys());
        if (types.size() > 1) {
            throw forbidden(types.get(1), "may not specify more than 1 volume type");
        }
        inside(volume, "configMap", source -> files(source, "name"));
        inside(volume, "secret", source -> files(source, "secretName"));
        inside(volume, "projected", source -> mode(source, "defaultMode"));
        inside(volume, "hostPath", source -> {
            text(source, "path");
            oneOf(
                    source,
                    "type",
                    "BlockDevice",
                    "CharDevice",
                    "Directory",
                    "DirectoryOrCreate",
                    "File",
                    "FileOrCreate",
                    "Socket");
        });
    }

    private static void files(Fields source, String nameKey) {
        text(source, nameKey);
        mode(source, "defaultMode");
        forEach(source, "items", item -> {
            text(item, "key");
            relativePath("path", text(item, "path"));
            mode(item, "mode");
        });
    }

    private static void mode(Fields fields, String key) {
        long mode = fields.number(key, 0);
        if (mode < 0 || mode > 0777) {
            throw invalid(key, mode, "must be a number between 0 and 0777 (octal), both inclusive");
        }
    }

    private static void relativePath(String field, String path) {
        if (path.startsWith("/")) {
            throw invalid(field, path, "must be a relative path");
        } else if (("/" + path + "/").contains("/../")) {
            throw invalid(field, path, "must not contain '..'");
        }
    }

    private static void container(Fields container) {
        Set<String> portNames = new HashSet<>();
        forEach(container, "ports", port -> {
            if (port.get("name") instanceof String name) {
                portName("name", name);
                if (!portNames.add(name)) {
                    throw duplicate("name", name);
                }
            }
        });
        forEach(container, "env", PodDetails::variable);
        forEach(container, "envFrom", from -> inside(from, onlyOne(from, ENV_SOURCES), ref -> text(ref, "name")));
        Set<String> paths = new HashSet<>();
        boolean privileged = container.object("securityContext").bool("privileged", false);
        forEach(container, "volumeMounts", mount -> mount(mount, paths, privileged));
        ContainerValidation.PROBES.forEach(probe -> inside(container, probe, PodDetails::handler));
        if (container.object("readinessProbe").get("terminationGracePeriodSeconds") instanceof Long seconds) {
            throw invalid(
                    "readinessProbe.terminationGracePeriodSeconds", seconds, "must not be set for readinessProbes");
        }
        inside(container, "lifecycle", hooks -> {
            inside(hooks, "postStart", PodDetails::handler);
            inside(hooks, "preStop", PodDetails::handler);
        });
        oneOf(container, "terminationMessagePolicy", "File", "FallbackToLogsOnError");
        inside(container, "securityContext", PodDetails::security);
        Fields resources = container.object("resources");
        Set<String> asked = new HashSet<>(resources.object("limits").keys());
        asked.addAll(resources.object("requests").keys());
        if (asked.stream().anyMatch(name -> name.startsWith("hugepages-"))
                && !asked.contains("cpu")
                && !asked.contains("memory")) {
            throw forbidden("resources", "HugePages require cpu or memory");
        }
    }

    private static void variable(Fields variable) {
        String name = variable.string("name", "");
        if (!name.matches("[ -~&&[^=]]+")) {
            throw invalid(
                    "name",
                    name,
                    "a valid environment variable name must consist only of printable ASCII characters other than '='");
        }
        inside(variable, "valueFrom", from -> {
            String source = onlyOne(from, VALUE_SOURCES);
            inside(from, source, ref -> {
                switch (source) {
                    case "fieldRef" -> selectable(ref, "fieldPath", ENV_FIELD);
                    case "resourceFieldRef" -> selectable(ref, "resource", ENV_RESOURCE);
                    case "fileKeyRef" -> text(ref, "key");
                    default -> {
                        NameRules.subdomain("name", ref.string("name", ""));
                        ConfigData.validateKey("key", text(ref, "key"));
                    }
                }
            });
        });
    }

    private static void selectable(Fields ref, String key, String supported) {
        if (!text(ref, key).matches(supported)) {
            throw invalid(key, ref.get(key), "is not supported in an environment variable");
        }
    }

    private static String onlyOne(Fields fields, List<String> keys) {
        List<String> given = keys.stream().filter(fields::has).toList();
        if (given.size() > 1) {
            throw invalid("", "", "may not have more than one field specified at a time");
        } else if (given.isEmpty()) {
            throw invalid("", "", keys.stream().collect(Collectors.joining("`, `", "must specify one of: `", "`")));
        }
        return given.get(0);
    }

    private static void mount(Fields mount, Set<String> paths, boolean privileged) {
        if (!paths.add(mount.string("mountPath", ""))) {
            throw invalid("mountPath", mount.get("mountPath"), "must be unique");
        }
        if (mount.has("subPath") && mount.has("subPathExpr")) {
            throw invalid("subPathExpr", mount.get("subPathExpr"), "subPathExpr and subPath are mutually exclusive");
        }
        relativePath("subPath", mount.string("subPath", ""));
        relativePath("subPathExpr", mount.string("subPathExpr", ""));
        if (oneOf(mount, "mountPropagation", "Bidirectional", "HostToContainer", "None")
                        .equals("Bidirectional")
                && !privileged) {
            throw forbidden(
                    "mountPropagation", "Bidirectional mount propagation is available only to privileged containers");
        }
    }

    private static void handler(Fields handler) {
        if (handler.has("exec") && handler.object("exec").list("command").isEmpty()) {
            throw required("exec.command", "");
        }
        for (String action : List.of("httpGet", "tcpSocket", "grpc")) {
            inside(handler, action, target -> portNumberOrName(target, "port"));
        }
        inside(handler, "httpGet", get -> oneOf(get, "scheme", "HTTP", "HTTPS"));
    }

    static void portNumberOrName(Fields fields, String key) {
        if (fields.get(key) instanceof String name) {
            portName(key, name);
        } else {
            between(fields.withDefault(key, 0L), key, 1, ContainerValidation.LAST_PORT);
        }
    }

    private static void portName(String field, String name) {
        NameRules.atMost(field, name, ContainerValidation.LONGEST_PORT_NAME);
        if (!name.matches("[-a-z0-9]*")) {
            throw invalid(field, name, "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)");
        } else if (!name.matches(".*[a-z].*")) {
            throw invalid(field, name, "must contain at least one letter (a-z)");
        } else if (name.contains("--")) {
            throw invalid(field, name, "must not contain consecutive hyphens");
        } else if (name.startsWith("-") || name.endsWith("-")) {
            throw invalid(field, name, "must not begin or end with a hyphen");
        }
    }

    /** For the security context of a pod or of a container. */
    private static void security(Fields context) {
        for (String id : List.of("runAsUser", "runAsGroup", "fsGroup")) {
            between(context, id, 0, Integer.MAX_VALUE);
        }
        oneOf(context, "fsGroupChangePolicy", "Always", "OnRootMismatch");
        for (String key : List.of("seccompProfile", "appArmorProfile")) {
            inside(context, key, profile -> {
                if (requiredOneOf(profile, "type", "Localhost", "RuntimeDefault", "Unconfined")
                                .equals("Localhost")
                        && !profile.has("localhostProfile")) {
                    throw required("localhostProfile", "must be set when the type is Localhost");
                }
            });
        }
        if (!context.bool("allowPrivilegeEscalation", true)) {
            String conflict = "cannot set `allowPrivilegeEscalation` to false and ";
            if (context.bool("privileged", false)) {
                throw invalid("", context, conflict + "`privileged` to true");
            } else if (context.object("capabilities").strings("add").contains("CAP_SYS_ADMIN")) {
                throw invalid("", context, conflict + "`capabilities.Add` CAP_SYS_ADMIN");
            }
        }
    }
}
