package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of all objects, around those of their kind. They stop at the first error. */
public final class ObjectRules {
    private static final List<String> STANDARD_FINALIZERS = List.of("kubernetes", "orphan", "foregroundDeletion");

    private ObjectRules() {}

    public static void validateCreate(KindRules<ApiObject> rules, ApiObject object, boolean snapshot) {
        if (object.name().isEmpty()) {
            throw required("metadata.name", "name or generateName is required");
        }
        rules.validateName(object.name());
        if (object.kind().isNamespaced()) {
            NameRules.label("metadata.namespace", object.namespace());
        }
        validateMetadata(object.meta());
        if (!snapshot) {
            validateReferences(object, null);
        }
        rules.validateCreate(object, snapshot);
    }

    /** The new version with its defaults, if it is valid. */
    public static ApiObject updated(KindRules<ApiObject> rules, ApiObject before, ApiObject given) {
        if (!given.meta().equals(before.meta())) {
            validateMetadata(given.meta());
            validateReferences(given, before.meta());
            if (before.isTerminating()
                    && !before.meta().finalizers().containsAll(given.meta().finalizers())) {
                List<String> added = new ArrayList<>(given.meta().finalizers());
                added.removeAll(before.meta().finalizers());
                throw forbidden(
                        "metadata.finalizers",
                        "no new finalizers can be added if the object is being deleted, found new finalizers " + added);
            }
        }
        rules.validateStatusAndMetadata(before, given);
        if (rules.sameContent(before, given)) {
            return given;
        }
        ApiObject object = rules.prepareUpdate(before, rules.withDefaults(given));
        rules.validateUpdate(before, object);
        return object;
    }

    /** Owners and finalizers that the stored version has are not checked again, since a dump's were never checked. */
    private static void validateReferences(ApiObject object, @Nullable Meta before) {
        Meta meta = object.meta();
        if (before == null || !before.owners().equals(meta.owners())) {
            meta.owners().forEach(ObjectRules::validateOwner);
        }
        List<String> finalizers = meta.finalizers();
        if (finalizers.isEmpty() || (before != null && before.finalizers().containsAll(finalizers))) {
            return;
        }
        for (int i = 0; i < finalizers.size(); i++) {
            String name = finalizers.get(i);
            NameRules.qualified("metadata.finalizers", name);
            if (!name.contains("/")
                    && !STANDARD_FINALIZERS.contains(name)
                    && !object.kind().group().contains(".")) {
                throw Validation.invalid(
                        "metadata.finalizers[" + i + "]",
                        name,
                        "name is neither a standard finalizer name nor is it fully qualified");
            }
        }
        if (finalizers.contains("orphan") && finalizers.contains("foregroundDeletion")) {
            throw Validation.invalid(
                    "metadata.finalizers", finalizers, "finalizer orphan and foregroundDeletion cannot be both set");
        }
    }

    private static void validateOwner(Owner owner) {
        if (owner.apiVersion().isEmpty() || owner.apiVersion().endsWith("/")) {
            throw Validation.invalid(
                    "metadata.ownerReferences.apiVersion", owner.apiVersion(), "version must not be empty");
        }
        String empty = owner.kind().isEmpty()
                ? "kind"
                : owner.name().isEmpty() ? "name" : owner.uid().isEmpty() ? "uid" : null;
        if (empty != null) {
            throw Validation.invalid("metadata.ownerReferences." + empty, "", "must not be empty");
        }
        if (owner.kind().equals("Event") && owner.apiVersion().equals("v1")) {
            throw Validation.invalid(
                    "metadata.ownerReferences",
                    Fields.of("apiVersion", "v1", "kind", "Event", "name", owner.name(), "uid", owner.uid()),
                    "/v1, Kind=Event is disallowed from being an owner");
        }
    }

    private static void validateMetadata(Meta meta) {
        under("metadata.labels", () -> NameRules.labels(meta.labels().toFields()));
        under("metadata.annotations", () -> NameRules.annotations(meta.annotations()));
        if (meta.owners().size() > 1
                && meta.owners().stream().filter(Owner::controller).count() > 1) {
            throw forbidden("metadata.ownerReferences", "Only one reference can have Controller set to true");
        }
    }
}
