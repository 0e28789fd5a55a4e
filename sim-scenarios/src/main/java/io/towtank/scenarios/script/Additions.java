package io.towtank.scenarios.script;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import io.towtank.scenarios.checks.ReadyMade;
import java.util.List;

/** The invariants and assumptions that are given from outside the scenario's file. */
public final class Additions {
    /** The option that adds an invariant, which is also the place that messages give for one. */
    public static final String INVARIANT = "--invariant";

    public static final String ASSUME = "--assume";

    private Additions() {}

    /** The documents with one more invariant, written as it would be in the file. */
    public static List<Document> withInvariant(List<Document> documents, String invariant) {
        return Layers.joined(documents, List.of(parse(invariant)));
    }

    public static List<Document> withAssumption(List<Document> documents, String gap) {
        return Layers.joined(documents, List.of(scenario(Fields.of("assume", List.of(gap)), ASSUME)));
    }

    /** A Scenario with that spec, which messages place at the option that gave it. */
    static Document scenario(Fields spec, String option) {
        return Document.of(
                Fields.of("apiVersion", ScenarioDocument.API_VERSION, "kind", ScenarioDocument.KIND, "spec", spec),
                option);
    }

    private static Document parse(String invariant) {
        String text = "apiVersion: " + ScenarioDocument.API_VERSION + "\nkind: " + ScenarioDocument.KIND
                + "\nspec:\n invariants:\n -\n" + invariant.indent(2);
        try {
            if (invariant.isBlank()) {
                throw new BadInputException("is empty; give a check, or one of " + String.join(", ", ReadyMade.NAMES));
            }
            return Document.of(Manifests.parse(text, INVARIANT).get(0).content(), INVARIANT);
        } catch (BadInputException problem) {
            throw new BadInputException(Position.of(INVARIANT), problem.problem());
        }
    }
}
