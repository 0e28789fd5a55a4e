package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import java.util.ArrayList;
import java.util.List;

/** The rules of all objects, around those of their kind. They stop at the first error. */
public final class ObjectRules {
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
        rules.validateCreate(object, snapshot);
    }

    /** The new version with its defaults, if it is valid. */
    public static ApiObject updated(KindRules<ApiObject> rules, ApiObject before, ApiObject given) {
        if (!given.meta().equals(before.meta())) {
            validateMetadata(given.meta());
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

    private static void validateMetadata(Meta meta) {
        under("metadata.labels", () -> NameRules.labels(meta.labels().toFields()));
        under("metadata.annotations", () -> NameRules.annotations(meta.annotations()));
        if (meta.owners().size() > 1
                && meta.owners().stream().filter(Owner::controller).count() > 1) {
            throw forbidden("metadata.ownerReferences", "Only one reference can have Controller set to true");
        }
    }
}
