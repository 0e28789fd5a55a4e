package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides by the stored roles and bindings what a user may do, and may grant. */
record Rbac(Storage storage, ClusterRoles clusterRoles) {
    static final String GROUP = Kind.ROLE.group();

    record Verdict(boolean allowed, String reason) {}

    /** A binding that names the user. Its rules are null if its role does not exist. */
    private record Grant(
            Unstructured binding, Fields subject, @Nullable List<Fields> rules) {
        @Override
        public String toString() {
            Fields role = binding.body().object("roleRef");
            String home = "ServiceAccount".equals(subject.get("kind")) ? namespaceOf(subject, binding) : "";
            return named(binding.kind().name(), binding.name(), binding.namespace()) + " of "
                    + named(role.string("kind", ""), role.string("name", ""), "") + " to "
                    + named(subject.string("kind", ""), subject.string("name", ""), home);
        }

        private static String named(String kind, String name, String namespace) {
            return kind + " \"" + name + (namespace.isEmpty() ? "" : "/" + namespace) + "\"";
        }
    }

    Verdict decide(UserInfo user, Permission permission) {
        if (user.isPrivileged()) {
            return new Verdict(true, "");
        }
        Set<String> missing = new LinkedHashSet<>();
        for (Grant grant : grants(user, permission.namespace())) {
            if (grant.rules() == null) {
                Key<?> role = roleOf(grant.binding());
                missing.add(role.kind().name().toLowerCase(Locale.ROOT) + "." + GROUP + " \"" + role.name()
                        + "\" not found");
            } else if (grant.rules().stream().anyMatch(permission::isGivenBy)) {
                return new Verdict(true, "RBAC: allowed by " + grant);
            }
        }
        return new Verdict(
                false,
                missing.isEmpty()
                        ? ""
                        : "RBAC: " + (missing.size() == 1 ? missing.iterator().next() : missing));
    }

    void require(UserInfo user, Permission permission) {
        Verdict verdict = decide(user, permission);
        if (!verdict.allowed()) {
            throw permission.refusal(user, verdict.reason());
        }
    }

    List<Fields> rules(UserInfo user, String namespace) {
        return grants(user, namespace).stream()
                .flatMap(grant -> Stream.ofNullable(grant.rules()).flatMap(List::stream))
                .toList();
    }

    /** Without the verb {@code escalate} or {@code bind}, a role or a binding may give only what its writer has. */
    void preventEscalation(UserInfo user, @Nullable ApiObject before, Unstructured object) {
        if (before instanceof Unstructured old
                && old.body().equals(object.body())
                && old.labels().equals(object.labels())) {
            return;
        }
        boolean binds = object.body().has("roleRef");
        Key<Unstructured> key = binds ? roleOf(object) : object.key();
        String name = binds || before != null ? key.name() : "";
        Permission exemption = Permission.onResource(
                binds ? "bind" : "escalate", GROUP, key.kind().plural(), object.namespace(), name);
        if (decide(user, exemption).allowed()) {
            return;
        }
        Unstructured role = binds ? storage.store().get(key) : object;
        if (role == null) {
            throw ApiException.notFound(object.kind().key(object.namespace(), key.name()));
        }
        List<Fields> held = rules(user, object.namespace());
        Map<Permission, Set<String>> lacking = new LinkedHashMap<>();
        role.body().objects("rules").stream()
                .flatMap(rule -> Permission.givenBy(rule).stream())
                .filter(each -> held.stream().noneMatch(each::isGivenBy))
                .forEach(each -> lacking.computeIfAbsent(
                                new Permission("", each.group(), each.resource(), "", each.name(), each.path()),
                                target -> new LinkedHashSet<>())
                        .add(each.verb()));
        if (!lacking.isEmpty()) {
            throw ApiException.forbidden(
                    object.key(),
                    "",
                    "user \"" + user.name() + "\" (groups=" + quoted(user.groups())
                            + ") is attempting to grant RBAC permissions not currently held:\n"
                            + lacking.entrySet().stream()
                                    .map(each -> describe(each.getKey(), each.getValue()))
                                    .sorted()
                                    .collect(Collectors.joining("\n")));
        }
        if (!binds
                && object.body().has("aggregationRule")
                && held.stream().noneMatch(Permission.onResource("*", "*", "*", "", "")::isGivenBy)) {
            throw ApiException.forbidden(
                    object.key(), "", "must have cluster-admin privileges to use the aggregationRule");
        }
    }

    private static String describe(Permission target, Set<String> verbs) {
        String what = target.path().isEmpty()
                ? "APIGroups:" + quoted(List.of(target.group())) + ", Resources:" + quoted(List.of(target.resource()))
                        + (target.name().isEmpty() ? "" : ", ResourceNames:" + quoted(List.of(target.name())))
                : "NonResourceURLs:" + quoted(List.of(target.path()));
        return "{" + what + ", Verbs:" + quoted(verbs) + "}";
    }

    private static String quoted(Collection<String> words) {
        return words.stream().map(Json::text).collect(Collectors.joining(" ", "[", "]"));
    }

    private List<Grant> grants(UserInfo user, String namespace) {
        clusterRoles.refresh();
        List<Unstructured> bindings = new ArrayList<>(storage.store().list(Kind.CLUSTER_ROLE_BINDING));
        storage.store().list(Kind.ROLE_BINDING).stream()
                .filter(binding -> binding.namespace().equals(namespace))
                .forEach(bindings::add);
        List<Grant> grants = new ArrayList<>();
        for (Unstructured binding : bindings) {
            binding.body().objects("subjects").stream()
                    .filter(subject -> names(subject, binding, user))
                    .findFirst()
                    .ifPresent(subject -> {
                        Unstructured role = storage.store().get(roleOf(binding));
                        grants.add(new Grant(
                                binding,
                                subject,
                                role == null ? null : role.body().objects("rules")));
                    });
        }
        return grants;
    }

    private static boolean names(Fields subject, Unstructured binding, UserInfo user) {
        String name = subject.string("name", "");
        return switch (subject.string("kind", "")) {
            case "User" -> user.name().equals(name);
            case "Group" -> user.groups().contains(name);
            default -> user.name().equals(UserInfo.nameOf(namespaceOf(subject, binding), name));
        };
    }

    private static String namespaceOf(Fields subject, Unstructured binding) {
        String given = subject.string("namespace", "");
        return given.isEmpty() ? binding.namespace() : given;
    }

    private static Key<Unstructured> roleOf(Unstructured binding) {
        Fields reference = binding.body().object("roleRef");
        String name = reference.string("name", "");
        return "Role".equals(reference.get("kind"))
                ? Kind.ROLE.key(binding.namespace(), name)
                : Kind.CLUSTER_ROLE.key(name);
    }
}
