package io.towtank.scenarios.internal;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.internal.checks.ReadyMade;
import java.util.ArrayList;
import java.util.List;

/** An invariant that is given from outside the scenario's file. */
public final class AddedInvariant {
    /** The option that adds an invariant, which is also the place that messages give for one. */
    public static final String OPTION = "--invariant";

    private AddedInvariant() {}

    /** The documents with one more invariant, written as it would be in the file. */
    public static List<Document> add(List<Document> documents, String invariant) {
        Document added = parse(invariant);
        List<Document> all = new ArrayList<>(documents);
        for (int i = 0; i < all.size(); i++) {
            if (ScenarioDocument.is(all.get(i))) {
                all.set(i, joined(all.get(i), added));
                return all;
            }
        }
        all.add(added);
        return all;
    }

    private static Document joined(Document own, Document added) {
        List<Object> invariants = new ArrayList<>(own.content().object("spec").list("invariants"));
        String path = "spec.invariants[" + invariants.size() + "]";
        invariants.addAll(added.content().object("spec").list("invariants"));
        return new Document(
                own.content().edit("spec", spec -> spec.with("invariants", List.copyOf(invariants))),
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
            return Document.of(Manifests.parse(text, OPTION).get(0).content(), OPTION);
        } catch (BadInputException problem) {
            throw new BadInputException(Position.of(OPTION), problem.problem());
        }
    }
}
