package io.towtank.scenarios.server.rest;

import io.towtank.core.manifest.reader.Yaml;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Creates the default ClusterRoles and aggregates rules, both only when a request is about to read them. */
final class ClusterRoles {
    private final Storage storage;
    private boolean installed;
    private boolean stale = true;

    ClusterRoles(Storage storage, WatchCache watchCache) {
        this.storage = storage;
        watchCache.subscribe(change -> stale |= change.object().kind().equals(Kind.CLUSTER_ROLE));
    }

    void refresh() {
        if (!installed) {
            installed = true;
            defaults().forEach(this::install);
        }
        if (stale) {
            List.copyOf(storage.store().list(Kind.CLUSTER_ROLE)).forEach(this::aggregate);
            stale = false;
        }
    }

    private static List<Fields> defaults() {
        try (InputStream in = Objects.requireNonNull(ClusterRoles.class.getResourceAsStream("default-roles.yaml"))) {
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            return Fields.of("items", Yaml.parseValue(text, "default roles")).objects("items");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With a creation time the object is a snapshot, which no webhook refuses. */
    private void install(Fields manifest) {
        Kind<Unstructured> kind = manifest.has("roleRef") ? Kind.CLUSTER_ROLE_BINDING : Kind.CLUSTER_ROLE;
        Unstructured object = kind.decode(manifest.with("apiVersion", kind.apiVersion()));
        if (storage.find(object.key()) == null) {
            storage.store().create(object.withMeta(object.meta().withIdentity("", storage.now())));
        }
    }

    private void aggregate(Unstructured role) {
        if (role.body().has("aggregationRule")) {
            Set<Fields> rules = new LinkedHashSet<>();
            collect(role, new HashSet<>(List.of(role.name())), rules);
            storage.store().patch(role, old -> old.withBody(old.body().withUnlessZero("rules", List.copyOf(rules))));
        }
    }

    private void collect(Unstructured role, Set<String> visited, Set<Fields> rules) {
        if (!role.body().has("aggregationRule")) {
            rules.addAll(role.body().objects("rules"));
        }
        for (Selector selector : role.body().object("aggregationRule").objects("clusterRoleSelectors", Selector::of)) {
            storage.store().list(Kind.CLUSTER_ROLE).stream()
                    .filter(part -> selector.matches(part.labels()))
                    .sorted(Comparator.comparing(Unstructured::name))
                    .toList()
                    .forEach(part -> {
                        if (visited.add(part.name())) {
                            collect(part, visited, rules);
                        }
                    });
        }
    }
}
