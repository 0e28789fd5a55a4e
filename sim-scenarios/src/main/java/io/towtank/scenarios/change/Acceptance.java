package io.towtank.scenarios.change;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.text.Words;
import java.util.List;

/**
 * A user's word that some findings are known, and are not to fail the check.
 *
 * @param object the parts of {@code KIND/NAME} or {@code NAMESPACE/KIND/NAME}; none for every object
 */
record Acceptance(String code, List<String> object) {
    private static final List<String> CODES = List.of(
            "blocks-drain",
            "cannot-scale",
            Symptom.CHECK,
            Symptom.CRASH_LOOP,
            Symptom.DOWNTIME,
            "evicted",
            "job-failed",
            "no-endpoints",
            "not-created",
            "not-ready",
            "not-survived",
            "pending",
            "preempted",
            "stalled",
            "unknown-field");

    static Acceptance parse(String text) {
        if (!text.matches("[^:/\\s]+(:cluster|:[^/\\s,]+(/[^/\\s,]+){1,2})?")) {
            throw new BadInputException("\"" + text
                    + "\" cannot be accepted: give a finding's CODE, CODE:KIND/NAME or CODE:NAMESPACE/KIND/NAME");
        }
        String[] parts = text.split(":", 2);
        if (parts[0].equals(Refusals.REFUSED)) {
            throw new BadInputException("a refusal cannot be accepted, as nothing else of such a change is judged");
        }
        if (!CODES.contains(parts[0])) {
            throw new BadInputException(Words.unknown("finding", parts[0], CODES));
        }
        return new Acceptance(parts[0], parts.length == 1 ? List.of() : List.of(parts[1].split("/", -1)));
    }

    boolean covers(String foundCode, String foundObject) {
        return code.equals(foundCode) && (object.isEmpty() || names(List.of(foundObject.split("/", -1))));
    }

    private boolean names(List<String> found) {
        if (object.size() == 1 || found.size() < object.size()) {
            return object.equals(found);
        }
        String kind = object.get(object.size() - 2);
        String foundKind = found.get(found.size() - 2);
        return object.get(object.size() - 1).equals(found.get(found.size() - 1))
                && (object.size() == 2 || object.get(0).equals(found.get(0)))
                && (kind.equalsIgnoreCase(foundKind)
                        || Kind.builtIn().stream().anyMatch(each -> each.isCalled(kind) && each.isCalled(foundKind)));
    }

    @Override
    public String toString() {
        return object.isEmpty() ? code : code + ":" + String.join("/", object);
    }
}
