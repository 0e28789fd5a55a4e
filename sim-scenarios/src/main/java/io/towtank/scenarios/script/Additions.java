package io.towtank.scenarios.script;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import io.towtank.scenarios.checks.ReadyMade;
import java.util.ArrayList;
import java.util.List;

/** The invariants and assumptions that are given from outside the scenario's file. */
public final class Additions {
    /** The option that adds an invariant, which is also the place that messages give for one. */
    public static final String INVARIANT = "--invariant";

    public static final String ASSUME = "--assume";

    private Additions() {}

    /** The documents with one more invariant, written as it would be in the file. */
    public static List<Document> withInvariant(List<Document> documents, String invariant) {
        return add(documents, parse(invariant), "invariants");
    }

    public static List<Document> withAssumption(List<Document> documents, String gap) {
        Fields scenario = Fields.of(
                "apiVersion",
                ScenarioDocument.API_VERSION,
                "kind",
                ScenarioDocument.KIND,
                "spec",
                Fields.of("assume", List.of(gap)));
        return add(documents, Document.of(scenario, ASSUME), "assume");
    }

    private static List<Document> add(List<Document> documents, Document added, String list) {
        List<Document> all = new ArrayList<>(documents);
        for (int i = 0; i < all.size(); i++) {
            if (ScenarioDocument.is(all.get(i))) {
                all.set(i, joined(all.get(i), added, list));
                return all;
            }
        }
        all.add(added);
        return all;
    }

    private static Document joined(Document own, Document added, String list) {
        List<Object> items = new ArrayList<>(own.content().object("spec").list(list));
        String path = "spec." + list + "[" + items.size() + "]";
        items.addAll(added.content().object("spec").list(list));
        return new Document(
                own.content().edit("spec", spec -> spec.with(list, List.copyOf(items))),
                field -> field.startsWith(path)
                        ? added.position()
                        : own.locator().locate(field),
                own.warnings());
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
