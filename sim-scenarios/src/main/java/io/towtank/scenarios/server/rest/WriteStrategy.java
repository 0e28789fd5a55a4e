package io.towtank.scenarios.server.rest;

import io.towtank.core.api.kinds.EncodedData;
import io.towtank.core.api.kinds.SecretValues;
import io.towtank.core.api.patch.Patches;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.server.types.RequiredFields;
import java.util.List;

/** Prepares a client's object for a create or an update, before the store defaults and validates it. */
final class WriteStrategy {
    private static final List<String> SET_BY_THE_SERVER = List.of(
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "managedFields",
            "selfLink");

    private WriteStrategy() {}

    /** Drops nulls, and sets the type and namespace from the URL. An object that contradicts the URL is refused. */
    static Fields withPathIdentity(Fields body, RequestScope target) {
        Fields object = Patches.merge(Fields.EMPTY, body);
        Fields metadata = object.object("metadata");
        requireMatch(
                "API version",
                object.string("apiVersion", ""),
                target.resource().apiVersion());
        requireMatch("kind", object.string("kind", ""), target.kind().name());
        if (target.kind().isNamespaced()) {
            requireMatch("namespace", metadata.string("namespace", ""), target.namespace());
        }
        if (!target.name().isEmpty() && !metadata.string("name", "").equals(target.name())) {
            throw Statuses.badRequest("the name of the object (" + metadata.string("name", "")
                    + ") does not match the name on the URL (" + target.name() + ")");
        }
        return object.with("apiVersion", target.resource().apiVersion())
                .with("kind", target.kind().name())
                .with("metadata", metadata.withUnlessZero("namespace", target.namespace()));
    }

    /** Drops from an applied object the fields that this resource or subresource cannot set. */
    static Fields withoutResetFields(RequestScope target, Fields object) {
        if (!target.subresource().equals("status")) {
            return target.resource().hasSubresource("status") ? object.without("status") : object;
        }
        return Fields.of(
                "apiVersion", object.get("apiVersion"), "kind", object.get("kind"), "status", object.get("status"));
    }

    /** Returns the object to store. Fields that this resource or subresource cannot set keep their old values. */
    static Fields prepare(RequestScope target, Fields before, Fields sent) {
        Fields wanted = RequiredFields.withoutEchoes(before, sent);
        Fields object = wanted;
        if (target.subresource().equals("status")) {
            object = before.with("status", wanted.get("status"));
            if (!target.resource().isCustom()) {
                object = object.edit(
                        "metadata",
                        metadata -> metadata.with(
                                "annotations", wanted.object("metadata").get("annotations")));
            }
        } else if (target.subresource().equals("finalize")) {
            object = before.with("spec", wanted.get("spec"));
        } else if (target.resource().hasSubresource("status")
                && !(before.isEmpty() && target.kind().equals(Kind.NODE))) {
            object = wanted.with("status", before.get("status"));
            object = target.kind().equals(Kind.NAMESPACE) && !before.isEmpty()
                    ? object.with("spec", before.get("spec"))
                    : object;
        }
        Fields metadata = object.object("metadata");
        for (String key : SET_BY_THE_SERVER) {
            metadata = metadata.with(key, before.object("metadata").get(key));
        }
        object = decoded(target, object.with("metadata", metadata));
        if (target.kind().equals(Kind.SECRET)) {
            SecretValues.validate(before, object);
        }
        return object;
    }

    private static void requireMatch(String what, String given, String expected) {
        if (!given.isEmpty() && !given.equals(expected)) {
            throw Statuses.badRequest("the " + what + " of the object (" + given
                    + ") does not match that of the request (" + expected + ")");
        }
    }

    private static Fields decoded(RequestScope target, Fields object) {
        try {
            if (target.kind().equals(Kind.SECRET)) {
                return EncodedData.ofSecret(object);
            }
            return target.kind().equals(Kind.CONFIG_MAP) ? EncodedData.ofConfigMap(object) : object;
        } catch (BadInputException undecodable) {
            throw Statuses.badRequest(undecodable.problem());
        }
    }
}
