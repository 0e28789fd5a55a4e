package io.towtank.scenarios.change;

import io.towtank.core.api.kinds.CustomSchema;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.AppliedObjects;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the objects of a change that kubectl or the API server would refuse. */
final class Refusals {
    static final String REFUSED = "refused";

    private static final int MOST = 20;

    private Refusals() {}

    /**
     * Sets each refused object aside and tries again, until the rest is accepted.
     *
     * @throws BadInputException if what is wrong is not in the change
     */
    static List<Finding> among(ManifestChange change, Scenario cluster, long seed, String replay) {
        List<Finding> findings = new ArrayList<>();
        List<Document> rest = new ArrayList<>(change.objects());
        while (findings.size() < MOST) {
            try {
                cluster.withChange(ManifestChange.ofOnly(rest)).play(seed);
                break;
            } catch (BadInputException problem) {
                Document refused = holding(problem.position(), rest).orElseThrow(() -> problem);
                findings.add(finding(REFUSED, refused, problem, seed, replay));
                rest.remove(refused);
            }
        }
        return findings;
    }

    /** By default kubectl refuses a field that the API server does not know; and if it goes in, it has no effect. */
    static List<Finding> ofUnknownFields(ManifestChange change, long seed, String replay) {
        Schema schema = new Schema();
        List<Finding> findings = new ArrayList<>();
        for (Document object : change.objects()) {
            try {
                schema.check(object.content())
                        .forEach(unknown -> findings.add(
                                finding(Schema.UNKNOWN_FIELD, object, object.locate(unknown), seed, replay)));
            } catch (BadInputException refusedAsAWhole) {
                // The API server's own refusal tells of it.
            }
        }
        return findings;
    }

    /** As {@link #ofUnknownFields}, for custom resources, by the definitions that the cluster has after the change. */
    static List<Finding> ofUndefinedFields(ManifestChange change, Scenario changed, long seed, String replay) {
        List<Document> custom = change.objects().stream()
                .filter(object -> Schema.isCustom(object.apiVersion()))
                .toList();
        if (custom.isEmpty()) {
            return List.of();
        }
        List<KindRules<?>> kinds =
                changed.play(seed).simulation().service(Kinds.class).served();
        List<Finding> findings = new ArrayList<>();
        for (Document object : custom) {
            kinds.stream()
                    .filter(rules -> rules.apiVersion().equals(object.apiVersion())
                            && rules.kind().name().equals(object.kind()))
                    .flatMap(rules -> CustomSchema.unknownFields(rules.schema(), object.content()).stream())
                    .forEach(unknown ->
                            findings.add(finding(Schema.UNKNOWN_FIELD, object, object.locate(unknown), seed, replay)));
        }
        return findings;
    }

    private static Finding finding(String code, Document object, BadInputException problem, long seed, String replay) {
        return new Finding(
                code,
                AppliedObjects.qualified(object),
                problem.problem() + "\nat " + problem.position(),
                seed,
                1,
                replay);
    }

    private static Optional<Document> holding(@Nullable Position place, List<Document> objects) {
        Comparator<Position> inFile = Comparator.comparingInt(Position::line).thenComparingInt(Position::column);
        return objects.stream()
                .filter(each -> place != null
                        && each.position().file().equals(place.file())
                        && inFile.compare(each.position(), place) <= 0)
                .max(Comparator.comparing(Document::position, inFile));
    }
}
