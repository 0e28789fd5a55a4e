package io.towtank.scenarios.internal;

import io.towtank.core.Manifests;
import io.towtank.core.internal.text.Words;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Invariants that are given in a word, or from outside the scenario's file. */
public final class ReadyMade {
    /** The option that adds an invariant, which is also the place that messages give for one. */
    public static final String OPTION = "--invariant";

    private static final List<String> NAMES =
            List.of("no-rejections", "no-eviction-loops", "no-oscillations", "max-pending", "min-ready");
    private static final Pattern WORKLOAD = Pattern.compile("(\\w+)/(?:([^/]+)/)?([^/:]+):(\\d{1,9})");

    private ReadyMade() {}

    /** The check that a word stands for, in the word's place. Anything but a word is given back. */
    static Input spelledOut(Input input) {
        if (!(input.value() instanceof String text)) {
            return input;
        }
        int sign = text.indexOf('=');
        String name = sign < 0 ? text : text.substring(0, sign);
        String value = text.substring(sign + 1);
        Fields check =
                switch (name) {
                    case "no-rejections" -> none("rejections");
                    case "no-eviction-loops" -> none("evictionLoops");
                    case "no-oscillations" -> none("oscillations");
                    case "max-pending" -> Fields.of("pending", Fields.EMPTY, "max", value);
                    case "min-ready" -> minReady(value, input);
                    default -> throw input.error(Words.unknown("invariant", name, NAMES));
                };
        if (name.startsWith("no-") != (sign < 0)) {
            throw input.error(name + (sign < 0 ? " needs a value, as in max-pending=2m" : " takes no value"));
        }
        return new Document(check, path -> input.position()).input();
    }

    private static Fields none(String check) {
        return Fields.of(check, Fields.EMPTY, "count", 0);
    }

    private static Fields minReady(String value, Input input) {
        Matcher parts = WORKLOAD.matcher(value);
        if (!parts.matches()) {
            throw input.error("min-ready takes KIND/NAME:N or KIND/NAMESPACE/NAME:N, as in min-ready=deployment/web:2");
        }
        return Fields.of("readyPods", parts.group(1) + "/" + parts.group(3), "min", Long.valueOf(parts.group(4)))
                .with("namespace", parts.group(2));
    }

    /** The documents with one more invariant, written as it would be in the file. */
    public static List<Document> add(List<Document> documents, String invariant) {
        Document added = parse(invariant);
        List<Document> all = new ArrayList<>(documents);
        for (int i = 0; i < all.size(); i++) {
            if (Script.isScenario(all.get(i))) {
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
        String text = "apiVersion: " + Script.API_VERSION + "\nkind: " + Script.KIND + "\nspec:\n invariants:\n -\n"
                + invariant.indent(2);
        try {
            if (invariant.isBlank()) {
                throw new BadInputException("is empty; give a check, or one of " + String.join(", ", NAMES));
            }
            return Document.of(Manifests.parse(text, OPTION).get(0).content(), OPTION);
        } catch (BadInputException problem) {
            throw new BadInputException(Position.of(OPTION), problem.problem());
        }
    }
}
