package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.util.List;

/** The {@code scale} subresource: a view of an object's replicas. */
final class Scales {
    private Scales() {}

    static Fields of(Resource resource, ApiObject object) {
        Fields fields = resource.shown(object);
        Fields.Builder metadata = Fields.builder();
        List.of("name", "namespace", "uid", "resourceVersion", "creationTimestamp")
                .forEach(key -> metadata.put(key, fields.object("metadata").get(key)));
        String selector = resource.isCustom()
                ? JsonPath.text(fields, paths(resource).string("labelSelectorPath", "["), "")
                : ((Unstructured) object).selector().toString();
        long present = JsonPath.number(fields, paths(resource).string("statusReplicasPath", ".status.replicas"));
        return Fields.of("apiVersion", "autoscaling/v1", "kind", "Scale", "metadata", metadata.build())
                .with("spec", Fields.EMPTY.withUnlessZero("replicas", JsonPath.number(fields, wanted(resource))))
                .with("status", Fields.of("replicas", present).withUnlessZero("selector", selector));
    }

    /** The whole object, with the replicas of the scale and under its conditions on name and version. */
    static Fields into(Resource resource, ApiObject object, Fields scale) {
        int replicas = scale.object("spec", spec -> spec.integer("replicas", 0));
        if (replicas < 0) {
            throw ApiException.invalid(
                    object.key(),
                    new BadInputException("Invalid value: " + replicas + ": must be greater than or equal to 0")
                            .under("spec.replicas"));
        }
        Fields whole = resource.shown(object);
        for (String key : List.of("name", "uid", "resourceVersion")) {
            String given = scale.object("metadata").string(key, "");
            whole = given.isEmpty() ? whole : whole.edit("metadata", metadata -> metadata.with(key, given));
        }
        return set(whole, List.of(wanted(resource).replaceFirst("^\\.", "").split("\\.", -1)), replicas);
    }

    private static Fields set(Fields fields, List<String> path, int value) {
        return path.size() == 1
                ? fields.with(path.get(0), value)
                : fields.edit(path.get(0), inner -> set(inner, path.subList(1, path.size()), value));
    }

    private static String wanted(Resource resource) {
        return paths(resource).string("specReplicasPath", ".spec.replicas");
    }

    private static Fields paths(Resource resource) {
        return resource.definition().object("subresources").object("scale");
    }
}
