package io.towtank.scenarios.steps;

import io.towtank.core.api.kinds.EncodedData;
import io.towtank.core.api.kinds.SecretValues;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

/** Checks the values in a change's Secrets and ConfigMaps, for which a scenario may have placeholders. */
public final class ConfigValues {
    public static final Gap IMMUTABLE = Gap.hindrance(
            "immutable-secret",
            "A change has an immutable Secret that exists already. Its values are not kept, so they cannot be compared.");

    private ConfigValues() {}

    /** Must run before the object is applied. */
    static void check(Document object, Stage stage) {
        if (!object.apiVersion().equals("v1")) {
            return;
        }
        try {
            if (object.kind().equals(Kind.CONFIG_MAP.name())) {
                EncodedData.ofConfigMap(object.content());
            } else if (object.kind().equals(Kind.SECRET.name())) {
                checkSecret(object, stage);
            }
        } catch (BadInputException problem) {
            throw new BadInputException(object.locator().locate(problem.field()), problem.problem());
        }
    }

    private static void checkSecret(Document secret, Stage stage) {
        BadInputException refusal = SecretValues.refusal(secret.content());
        if (refusal != null) {
            throw refusal;
        }
        if (stage.server().get(DroppedObjects.keyOf(secret, stage.server())) instanceof Unstructured live
                && live.body().bool("immutable", false)) {
            stage.context()
                    .report(IMMUTABLE.about(
                            live.key(),
                            "this Secret is immutable, so the API server refuses the change unless its values are the same;"
                                    + " if they differ, give it a new name"));
        }
    }
}
