package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.kinds.StructuralSchema;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Locale;

/** Validates a client's CustomResourceDefinition and computes its status. A CRD from a file may be incomplete. */
final class Definitions {
    private Definitions() {}

    /** The kind that a stored definition defines. */
    static Kind<?> kind(Unstructured definition, ApiServer store) {
        Fields spec = definition.spec();
        return store.kind(spec.string("group", "") + "/v1", spec.object("names").string("kind", ""));
    }

    /** Refuses a definition that could not be served. */
    static void check(Unstructured definition) {
        Fields spec = definition.spec();
        String group = spec.string("group", "");
        Fields names = spec.object("names");
        require(group.contains(".") && !group.contains("/"), "spec.group", "should be a domain with at least one dot");
        require(
                names.string("kind", "").matches("[A-Za-z][-A-Za-z0-9]*"),
                "spec.names.kind",
                "must be a name such as Widget");
        require(
                definition.name().equals(names.string("plural", "") + "." + group),
                "metadata.name",
                "must be spec.names.plural+\".\"+spec.group");
        require(
                List.of("Cluster", "Namespaced").contains(spec.string("scope", "")),
                "spec.scope",
                "must be Cluster or Namespaced");
        require(
                storedVersions(spec).size() == 1,
                "spec.versions",
                "must have exactly one version marked as storage version");
        Kind<?> kind = Kind.namespaced(group + "/v1", names.string("kind", ""));
        require(!Kind.builtIn().contains(kind), "spec.names.kind", "is built in");
        for (Fields version : spec.objects("versions")) {
            require(
                    version.string("name", "").matches("[a-z][-a-z0-9]*"),
                    "spec.versions",
                    "each needs a name such as v1");
            require(
                    !version.object("schema").object("openAPIV3Schema").isEmpty(),
                    "spec.versions",
                    "schemas are required");
        }
        StructuralSchema.validate(spec);
    }

    /** Adds a status in which the CRD is Established since its creation. */
    static Fields withStatus(Fields definition) {
        try {
            Fields spec = definition.object("spec");
            String kind = spec.object("names").string("kind", "");
            Fields names = spec.object("names")
                    .withDefault("singular", kind.toLowerCase(Locale.ROOT))
                    .withDefault("listKind", kind + "List");
            String since = definition.object("metadata").string("creationTimestamp", "");
            List<Fields> conditions = List.of(
                    condition("NamesAccepted", "NoConflicts", "no conflicts found", since),
                    condition("Established", "InitialNamesAccepted", "the initial names have been accepted", since));
            return definition.with(
                    "status",
                    Fields.of(
                            "acceptedNames", names, "conditions", conditions, "storedVersions", storedVersions(spec)));
        } catch (BadInputException malformed) {
            return definition;
        }
    }

    private static List<String> storedVersions(Fields spec) {
        return spec.objects("versions").stream()
                .filter(version -> version.bool("storage", false))
                .map(version -> version.string("name", ""))
                .toList();
    }

    private static Fields condition(String type, String reason, String message, String since) {
        return Fields.of("type", type, "status", "True", "reason", reason, "message", message)
                .withUnlessZero("lastTransitionTime", since);
    }

    private static void require(boolean holds, String field, String rule) {
        if (!holds) {
            throw new BadInputException("Invalid value: " + rule).under(field);
        }
    }
}
