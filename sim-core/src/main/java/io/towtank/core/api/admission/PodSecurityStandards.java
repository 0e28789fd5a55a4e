package io.towtank.core.api.admission;

import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Sysctls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The controls of the levels baseline and restricted, with the real server's messages and in its order. */
final class PodSecurityStandards {
    private static final String CONTEXT = "securityContext";
    private static final String APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/";
    private static final List<String> PROFILE_TYPES = List.of("RuntimeDefault", "Localhost");
    private static final List<String> DEFAULT_CAPABILITIES = List.of(
            "AUDIT_WRITE",
            "CHOWN",
            "DAC_OVERRIDE",
            "FOWNER",
            "FSETID",
            "KILL",
            "MKNOD",
            "NET_BIND_SERVICE",
            "SETFCAP",
            "SETGID",
            "SETPCAP",
            "SETUID",
            "SYS_CHROOT");
    private static final List<String> SAFE_VOLUMES = List.of(
            "configMap",
            "csi",
            "downwardAPI",
            "emptyDir",
            "ephemeral",
            "image",
            "persistentVolumeClaim",
            "projected",
            "secret");

    /** Each with the minor version from which it is allowed. */
    private static final Map<String, Integer> SELINUX_TYPES =
            Map.of("", 0, "container_t", 0, "container_init_t", 0, "container_kvm_t", 0, "container_engine_t", 31);

    private final Fields spec;
    private final Fields annotations;
    private final List<Container> containers;
    private final int minor;
    private final List<String> violations = new ArrayList<>();

    private PodSecurityStandards(Pod pod, int minor) {
        this.spec = pod.specFields();
        this.annotations = pod.meta().annotations();
        this.containers = pod.spec().allContainers();
        this.minor = minor;
    }

    /** @param minor the release whose standards apply, such as 30 for v1.30 */
    static List<String> violations(Pod pod, boolean restricted, int minor) {
        PodSecurityStandards standards = new PodSecurityStandards(pod, minor);
        standards.checkBaseline(restricted);
        if (restricted) {
            standards.checkRestricted();
        }
        return standards.violations;
    }

    /** Leaves out the controls that the level restricted replaces with stricter ones. */
    private void checkBaseline(boolean restricted) {
        appArmor();
        if (!restricted || minor < 22) {
            add("non-default capabilities", addedCapabilities(DEFAULT_CAPABILITIES));
        }
        add(
                "host namespaces",
                Stream.of("hostNetwork", "hostPID", "hostIPC")
                        .filter(field -> spec.bool(field, false))
                        .map(field -> field + "=true")
                        .collect(Collectors.joining(", ")));
        if (!restricted) {
            add("hostPath volumes", named("volume", volumes(volume -> volume.has("hostPath"))));
        }
        add(
                "hostPort",
                uses(
                        "hostPort",
                        container -> container.objects("ports").stream()
                                .map(port -> port.number("hostPort", 0))
                                .filter(port -> port != 0)
                                .map(String::valueOf)));
        if (minor >= 34) {
            add("probe or lifecycle host", uses("probe or lifecycle host", PodSecurityStandards::handlerHosts));
        }
        add(
                "privileged",
                says(
                        inContainers(context -> context.bool("privileged", false)),
                        "must not set securityContext.privileged=true"));
        Function<Fields, Stream<String>> procMount =
                context -> Stream.of(context.string("procMount", "Default")).filter(type -> !type.equals("Default"));
        add(
                "procMount",
                says(setters(procMount), "must not set securityContext.procMount to " + quoted(values(procMount))));
        seLinux();
        if (minor < 19) {
            seccompAnnotations();
        } else if (!restricted) {
            add("seccompProfile", forbiddenSeccomp());
        }
        add(
                "forbidden sysctls",
                spec.object(CONTEXT).objects("sysctls").stream()
                        .map(sysctl -> sysctl.string("name", ""))
                        .filter(name -> !isAllowed(Sysctls.SAFE, name))
                        .collect(Collectors.joining(", ")));
        add(
                "hostProcess",
                says(
                        inPodOrContainers(
                                context -> context.object("windowsOptions").bool("hostProcess", false)),
                        "must not set securityContext.windowsOptions.hostProcess=true"));
    }

    private void checkRestricted() {
        boolean linux = minor < 25 || !spec.object("os").string("name", "").equals("windows");
        if (linux && minor >= 8) {
            add(
                    "allowPrivilegeEscalation != false",
                    says(
                            inContainers(context -> context.bool("allowPrivilegeEscalation", true)),
                            "must set securityContext.allowPrivilegeEscalation=false"));
        }
        if (linux && minor >= 22) {
            String kept = says(
                    inContainers(context ->
                            !context.object("capabilities").strings("drop").contains("ALL")),
                    "must set securityContext.capabilities.drop=[\"ALL\"]");
            add("unrestricted capabilities", joined("; ", kept, addedCapabilities(List.of("NET_BIND_SERVICE"))));
        }
        volumeTypes();
        String root = says(
                inPodOrContainers(context -> !context.bool("runAsNonRoot", true)),
                "must not set securityContext.runAsNonRoot=false");
        add("runAsNonRoot != true", root.isEmpty() ? unset("runAsNonRoot", "runAsNonRoot=true") : root);
        if (minor >= 23) {
            add(
                    "runAsUser=0",
                    says(
                            inPodOrContainers(context -> context.number("runAsUser", 1) == 0),
                            "must not set runAsUser=0"));
        }
        if (linux && minor >= 19) {
            String forbidden = forbiddenSeccomp();
            add(
                    "seccompProfile",
                    forbidden.isEmpty()
                            ? unset("seccompProfile", "seccompProfile.type to \"RuntimeDefault\" or \"Localhost\"")
                            : forbidden);
        }
    }

    private void appArmor() {
        Function<Fields, Stream<String>> types = forbiddenProfile("appArmorProfile");
        List<String> marks = annotations.keys().stream()
                .filter(key -> key.startsWith(APPARMOR_ANNOTATION) && !isConfined(annotations.string(key, "")))
                .map(this::annotation)
                .sorted()
                .toList();
        // The real server copies a container's annotation into its security context before it checks the pod.
        Predicate<Fields> annotated =
                container -> "unconfined".equals(annotations.get(APPARMOR_ANNOTATION + container.get("name")));
        Predicate<Fields> sets =
                owner -> types.apply(owner.object(CONTEXT)).findAny().isPresent();
        List<String> all = new ArrayList<>(containers(annotated).isEmpty() ? values(types) : List.of("Unconfined"));
        all.addAll(marks);
        String setters = joined(
                " and ",
                sets.test(spec) ? "pod" : "",
                named("container", containers(sets.or(annotated))),
                marks.isEmpty() ? "" : plural("annotation", marks));
        add(
                plural("forbidden AppArmor profile", all),
                says(setters, "must not set AppArmor profile type to " + quoted(all)));
    }

    private void seccompAnnotations() {
        List<String> marks = Stream.concat(
                        Stream.of("seccomp.security.alpha.kubernetes.io/pod"),
                        containers.stream()
                                .map(each -> "container.seccomp.security.alpha.kubernetes.io/" + each.name()))
                .filter(key ->
                        !isConfined(annotations.string(key, "")) && !"docker/default".equals(annotations.get(key)))
                .map(this::annotation)
                .sorted()
                .toList();
        if (!marks.isEmpty()) {
            add("seccompProfile", plural("forbidden annotation", marks) + " " + String.join(", ", marks));
        }
    }

    private String annotation(String key) {
        return key + "=\"" + annotations.string(key, "") + "\"";
    }

    private static boolean isConfined(String profile) {
        return profile.isEmpty() || profile.equals("runtime/default") || profile.startsWith("localhost/");
    }

    private String forbiddenSeccomp() {
        Function<Fields, Stream<String>> types = forbiddenProfile("seccompProfile");
        return says(setters(types), "must not set securityContext.seccompProfile.type to " + quoted(values(types)));
    }

    private static Function<Fields, Stream<String>> forbiddenProfile(String field) {
        return context ->
                Stream.ofNullable(context.object(field).string("type")).filter(type -> !PROFILE_TYPES.contains(type));
    }

    private String addedCapabilities(List<String> allowed) {
        Function<Fields, Stream<String>> added = context ->
                context.object("capabilities").strings("add").stream().filter(name -> !allowed.contains(name));
        return says(
                setters(added), "must not include " + quoted(values(added)) + " in securityContext.capabilities.add");
    }

    private void seLinux() {
        Function<Fields, Stream<String>> types =
                context -> Stream.of(context.object("seLinuxOptions").string("type", ""))
                        .filter(type -> !isAllowed(SELINUX_TYPES, type));
        Function<Fields, Stream<String>> fields = context -> Stream.of("user", "role")
                .filter(field ->
                        !context.object("seLinuxOptions").string(field, "").isEmpty());
        List<String> faults = new ArrayList<>();
        if (!values(types).isEmpty()) {
            faults.add(plural("type", values(types)) + " " + quoted(values(types)));
        }
        Stream.of("user", "role")
                .filter(values(fields)::contains)
                .forEach(field -> faults.add(field + " may not be set"));
        add(
                "seLinuxOptions",
                says(
                        setters(context -> Stream.concat(types.apply(context), fields.apply(context))),
                        "set forbidden securityContext.seLinuxOptions: " + String.join("; ", faults)));
    }

    private void volumeTypes() {
        Function<Fields, Stream<String>> restricted = volume ->
                volume.without("name").keys().stream().filter(type -> volume.has(type) && !SAFE_VOLUMES.contains(type));
        List<String> names =
                volumes(volume -> restricted.apply(volume).findAny().isPresent());
        List<String> types = sorted(spec.objects("volumes").stream().flatMap(restricted));
        add(
                "restricted volume types",
                says(named("volume", names), use(names, "restricted volume type", types) + quoted(types)));
    }

    /** The hosts come quoted, as the message has them. */
    private static Stream<String> handlerHosts(Fields container) {
        Fields hooks = container.object("lifecycle");
        return Stream.concat(
                        Stream.of("livenessProbe", "readinessProbe", "startupProbe")
                                .map(container::object),
                        Stream.of("postStart", "preStop").map(hooks::object))
                .flatMap(handler -> Stream.of(handler.object("httpGet"), handler.object("tcpSocket")))
                .map(action -> action.string("host", ""))
                .filter(host -> !host.isEmpty())
                .map(host -> quoted(List.of(host)));
    }

    private boolean isAllowed(Map<String, Integer> since, String value) {
        Integer first = since.get(value);
        return first != null && first <= minor;
    }

    private void add(String control, String detail) {
        if (!detail.isEmpty()) {
            violations.add(control + " (" + detail + ")");
        }
    }

    /** The complaint about the containers that neither set that field nor have it from the pod. */
    private String unset(String field, String wanted) {
        String lacking = spec.object(CONTEXT).has(field) ? "" : inContainers(context -> !context.has(field));
        return lacking.isEmpty() ? "" : "pod or " + lacking + " must set securityContext." + wanted;
    }

    /** As in {@code container "a" uses hostPort 80}. */
    private String uses(String noun, Function<Fields, Stream<String>> read) {
        List<String> names =
                containers(container -> read.apply(container).findAny().isPresent());
        List<String> used = sorted(containers.stream().map(Container::fields).flatMap(read));
        return says(named("container", names), use(names, noun, used) + String.join(", ", used));
    }

    private static String use(List<String> subjects, String noun, List<String> objects) {
        return (subjects.size() == 1 ? "uses " : "use ") + plural(noun, objects) + " ";
    }

    /** What the function finds in the security contexts of the pod and its containers. */
    private List<String> values(Function<Fields, Stream<String>> read) {
        return sorted(Stream.concat(Stream.of(spec), containers.stream().map(Container::fields))
                .flatMap(owner -> read.apply(owner.object(CONTEXT))));
    }

    /** Names those in whose security context the function finds anything. */
    private String setters(Function<Fields, Stream<String>> read) {
        return inPodOrContainers(context -> read.apply(context).findAny().isPresent());
    }

    private String inPodOrContainers(Predicate<Fields> context) {
        return joined(" and ", context.test(spec.object(CONTEXT)) ? "pod" : "", inContainers(context));
    }

    private String inContainers(Predicate<Fields> context) {
        return named("container", containers(container -> context.test(container.object(CONTEXT))));
    }

    private List<String> containers(Predicate<Fields> test) {
        return containers.stream()
                .filter(each -> test.test(each.fields()))
                .map(Container::name)
                .toList();
    }

    private List<String> volumes(Predicate<Fields> test) {
        return spec.objects("volumes").stream()
                .filter(test)
                .map(volume -> volume.string("name", ""))
                .toList();
    }

    /** Without a subject there is no complaint, and the text is empty. */
    private static String says(String subject, String complaint) {
        return subject.isEmpty() ? "" : subject + " " + complaint;
    }

    private static String named(String noun, List<String> names) {
        return names.isEmpty() ? "" : plural(noun, names) + " " + quoted(names);
    }

    private static String plural(String noun, List<String> things) {
        return things.size() == 1 ? noun : noun + "s";
    }

    private static String quoted(List<String> values) {
        return "\"" + String.join("\", \"", values) + "\"";
    }

    private static String joined(String separator, String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(separator));
    }

    private static List<String> sorted(Stream<String> values) {
        return values.distinct().sorted().toList();
    }
}
