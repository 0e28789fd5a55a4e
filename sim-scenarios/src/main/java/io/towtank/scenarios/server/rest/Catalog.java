package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiServer;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The resources that are served: those built in, those defined, and those that a file brought without a definition. */
final class Catalog {
    private static final List<String> SCALED =
            List.of("Deployment", "ReplicaSet", "StatefulSet", "ReplicationController");
    private static final List<String> OTHERS_IN_ALL =
            List.of("Pod", "Service", "DaemonSet", "Job", "CronJob", "HorizontalPodAutoscaler");
    private static final List<String> OTHERS_WITH_STATUS = List.of(
            "Node",
            "Namespace",
            "ResourceQuota",
            "PersistentVolume",
            "PersistentVolumeClaim",
            "PodDisruptionBudget",
            "VolumeAttachment",
            "CustomResourceDefinition",
            "Ingress",
            "APIService",
            "ResourceClaim");

    private final ApiServer store;
    private final Set<Kind<?>> everDefined = new HashSet<>();
    private List<Kind<?>> kinds = List.of();
    private List<Unstructured> definitions = List.of();
    private List<Resource> resources = List.of();

    Catalog(ApiServer store) {
        this.store = store;
    }

    List<Resource> all() {
        List<Kind<?>> kindsNow = store.kinds();
        List<Unstructured> definitionsNow = store.list(Kind.CUSTOM_RESOURCE_DEFINITION);
        if (!kindsNow.equals(kinds) || !definitionsNow.equals(definitions)) {
            kinds = kindsNow;
            definitions = definitionsNow;
            resources = compile();
        }
        return resources;
    }

    @Nullable
    Resource find(String apiVersion, String plural) {
        return all().stream()
                .filter(each ->
                        each.kind().plural().equals(plural) && each.apiVersion().equals(apiVersion))
                .findFirst()
                .orElse(null);
    }

    private List<Resource> compile() {
        List<Resource> defined = new ArrayList<>();
        for (Unstructured definition : definitions) {
            try {
                Kind<?> kind = Definitions.kind(definition, store);
                everDefined.add(kind);
                defined.addAll(Definitions.resources(definition, kind));
            } catch (BadInputException malformed) {
                // Only a file can bring one. As a definition that is never established, it serves nothing.
            }
        }
        List<Resource> all = new ArrayList<>();
        kinds.stream()
                .filter(kind -> !everDefined.contains(kind) || Kind.builtIn().contains(kind))
                .forEach(kind -> all.add(undefined(kind)));
        all.add(new Resource(Resource.NEW_EVENTS, store.kind("v1", "Event"), List.of(), Fields.EMPTY, Fields.EMPTY));
        all.addAll(defined);
        return List.copyOf(all);
    }

    private static Resource undefined(Kind<?> kind) {
        String name = Kind.builtIn().contains(kind) ? kind.name() : "";
        boolean inAll = SCALED.contains(name) || OTHERS_IN_ALL.contains(name);
        List<String> subresources = new ArrayList<>();
        if (inAll || OTHERS_WITH_STATUS.contains(name) || name.isEmpty()) {
            subresources.add("status");
        }
        subresources.addAll(
                switch (name) {
                    case "Pod" -> List.of("binding", "eviction");
                    case "Namespace" -> List.of("finalize");
                    default -> SCALED.contains(name) ? List.of("scale") : List.of();
                });
        Fields names = inAll ? Fields.of("categories", List.of("all")) : Fields.EMPTY;
        return new Resource(kind.apiVersion(), kind, List.copyOf(subresources), Fields.EMPTY, names);
    }
}
