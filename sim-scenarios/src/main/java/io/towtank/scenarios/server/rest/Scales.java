package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Objects;

/** The {@code scale} subresource: a view of an object's replicas. */
final class Scales {
    private Scales() {}

    static Fields of(Resource resource, ApiObject object) {
        Fields fields = resource.toClient(object);
        Fields.Builder metadata = Fields.builder();
        List.of("name", "namespace", "uid", "resourceVersion", "creationTimestamp")
                .forEach(key -> metadata.put(key, fields.object("metadata").get(key)));
        Scalable scale = Objects.requireNonNull(resource.rules().scale());
        String selector = scale.selectorText((Unstructured) object);
        long currentReplicas = scale.statusPath().number(fields);
        return Fields.of("apiVersion", "autoscaling/v1", "kind", "Scale", "metadata", metadata.build())
                .with(
                        "spec",
                        Fields.EMPTY.withUnlessZero("replicas", scale.specPath().number(fields)))
                .with("status", Fields.of("replicas", currentReplicas).withUnlessZero("selector", selector));
    }

    /** Returns the object with the Scale's replicas, and with its name, UID and resourceVersion as preconditions. */
    static Fields applyTo(Resource resource, ApiObject object, Fields scale) {
        int replicas = scale.object("spec", spec -> spec.integer("replicas", 0));
        if (replicas < 0) {
            throw ApiException.invalid(
                    object.key(),
                    Validation.invalid("spec.replicas", (long) replicas, "must be greater than or equal to 0"));
        }
        Fields whole = resource.toClient(object);
        for (String key : List.of("name", "uid", "resourceVersion")) {
            String given = scale.object("metadata").string(key, "");
            whole = given.isEmpty() ? whole : whole.edit("metadata", metadata -> metadata.with(key, given));
        }
        return Objects.requireNonNull(resource.rules().scale()).specPath().with(whole, replicas);
    }
}
