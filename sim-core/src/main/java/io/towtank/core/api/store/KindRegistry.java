package io.towtank.core.api.store;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The kinds that one API server knows. */
final class KindRegistry {
    private final Map<Kind<?>, Kind<?>> known = new LinkedHashMap<>();

    KindRegistry() {
        Kind.builtIn().forEach(kind -> known.put(kind, kind));
    }

    List<Kind<?>> all() {
        return List.copyOf(known.values());
    }

    Kind<?> resolve(String apiVersion, String name) {
        if (apiVersion.equals("v1") && (name.equals("Pod") || name.equals("Node"))) {
            return name.equals("Pod") ? Kind.POD : Kind.NODE;
        }
        Kind<?> guess = Kind.namespaced(apiVersion, name);
        return known.getOrDefault(guess, guess);
    }

    /** Learns the kind of a new object, and the kind that it defines if it is a CustomResourceDefinition. */
    void learn(ApiObject object) {
        known.putIfAbsent(object.kind(), object.kind());
        if (object instanceof Unstructured definition && object.kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION)) {
            Fields spec = definition.spec();
            Fields names = spec.object("names");
            String version = spec.objects("versions").stream()
                    .filter(each -> each.bool("storage", false))
                    .map(each -> each.string("name", ""))
                    .findFirst()
                    .orElse("v1");
            Kind<?> defined = Kind.of(
                    spec.string("group", "") + "/" + version,
                    names.string("kind", ""),
                    names.string("plural", ""),
                    !spec.string("scope", "").equals("Cluster"),
                    names.strings("shortNames"));
            known.put(defined, defined);
        }
    }
}
