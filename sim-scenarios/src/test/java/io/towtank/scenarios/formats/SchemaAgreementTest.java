package io.towtank.scenarios.formats;

import static io.towtank.scenarios.formats.ScenarioSchema.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Keeps the schema equal to the loader. The loader takes all that the schema has, as the frozen scenarios use it all;
 * the schema has all that the loader names when it refuses a word; and both give one verdict on changed values.
 */
class SchemaAgreementTest {
    private static final List<Place> PLACES = Place.all();

    /** Too long for the loader to guess at what was meant, so that it lists what it knows. It sorts first. */
    private static final String NONSENSE = "!".repeat(400);

    private static final Pattern KNOWN = Pattern.compile("unknown ([\\w ]+) \"[^\"]*\"; known: (.*)");

    /** Words that come from the cluster, the files or upstream, and not from the format. */
    private static final String OPEN_WORDS = "node|node group|kind|controller";

    /** A schema sees neither the cluster nor other files, compares no two values, and parses no language. */
    private static final Pattern BEYOND_A_SCHEMA = Pattern.compile(String.join(
            "|",
            "unknown (" + OPEN_WORDS + "|component|expander) ",
            "must be a .*, not a |Invalid value|is invalid|already exists",
            "there is no file|a second Scenario|the column |after time 0|starts anew|before it arrives",
            "is below the min|is above the capacity",
            // Kubernetes' own schema says what its objects hold.
            "^unknown field \"x\"$",
            "is not a (selector|path)|the schedule "));

    private static final TextNode ANY_TEXT = new TextNode("two words");

    private static final String OF_EACH_TYPE = """
        ["two words", 0, -1, 1.5, true, [], ["x"], {}, {"x": "y"}]
        """;

    private static final String OF_EACH_NOTATION = """
        ["", "7", "90s", "1s..2s", "500m", "98%", "pod/p", "true", 1]
        """;

    @Test
    void theFrozenScenariosUseEveryField() {
        Set<JsonNode> used = Collections.newSetFromMap(new IdentityHashMap<>());
        PLACES.forEach(place -> used.add(place.declaration()));

        assertThat(ScenarioSchema.fields())
                .hasSizeGreaterThan(300)
                .filteredOn(field -> !used.contains(field.getValue()))
                .as("in the schema, but in no frozen scenario: add a new one")
                .isEmpty();
    }

    @Test
    void theFrozenScenariosUseEveryWord() {
        Map<List<JsonNode>, Set<String>> unused = new HashMap<>();
        for (Place place : PLACES) {
            List<JsonNode> words = ScenarioSchema.words(place.declaration());
            Set<String> left = unused.computeIfAbsent(words, SchemaAgreementTest::stems);
            left.remove(stem(place.value()));
            left.removeAll(List.of(place.value().asText().split(",", -1)));
        }

        assertThat(unused.values()).hasSizeGreaterThan(10).allMatch(Set::isEmpty);
    }

    @Test
    void eachObjectHasTheFieldsThatTheLoaderKnows() {
        for (Place place : distinct(Place::shape)) {
            JsonNode shape = place.shape();
            if (!place.value().isObject()) {
                continue;
            }
            Set<String> known = known(place, word -> place.with(word, new TextNode("1")));
            if (!shape.path("additionalProperties").isBoolean()) {
                assertThat(known).as("fields of the open object %s", place).isEmpty();
                continue;
            }
            Set<String> declared = new TreeSet<>(notModelled(shape));
            shape.get("properties").fieldNames().forEachRemaining(declared::add);
            declared.addAll(introductions(place));

            assertThat(known).as("fields of %s", place).isNotEmpty().isSubsetOf(declared);
        }
    }

    @Test
    void theChecksAreThoseThatTheLoaderKnows() {
        Place check = first("/spec/invariants/0");
        String refusal = check.refusalOf(check.with(JSON.createObjectNode())).orElseThrow();

        assertThat(refusal.replace("a check needs one of ", "").split(", ", -1))
                .hasSameElementsAs(introductions(check));
    }

    @Test
    void eachChoiceHasTheWordsThatTheLoaderKnows() {
        for (Place place : distinct(Place::declaration)) {
            // Elsewhere a kind is one of the cluster's, so the loader's list of them is not compared.
            if (!place.path().toString().matches("|/kind")) {
                assertThat(known(place, word -> place.with(new TextNode(word))))
                        .as("words of %s", place)
                        .isEqualTo(stems(ScenarioSchema.words(place.declaration())));
            }
        }
    }

    @Test
    void justTheFlagsThatAreNotDescribedAreSaidToHaveNoEffect() {
        for (Place flags : List.of(first("/spec/controllers/flags"), first("/spec/autoscaler/flags"))) {
            List<String> idle = notModelled(flags.shape());
            ObjectNode all = flags.value().deepCopy();
            idle.forEach(flag -> all.put(flag, "1"));

            assertThat(flags.load(flags.with(all)).start(1).stop().warnings())
                    .filteredOn(warning -> warning.endsWith("is not modelled, and has no effect"))
                    .map(warning -> warning.replaceAll(".* the flag (\\S+) .*", "$1"))
                    .hasSizeGreaterThan(50)
                    .containsExactlyInAnyOrderElementsOf(idle);
        }
    }

    @Test
    void bothGiveOneVerdictOnAnotherValue() throws IOException {
        Set<JsonNode> types = new LinkedHashSet<>();
        JSON.readTree(OF_EACH_TYPE).forEach(types::add);
        Set<JsonNode> notations =
                new LinkedHashSet<>(ScenarioSchema.ROOT.get("definitions").findValues("const"));
        JSON.readTree(OF_EACH_NOTATION).forEach(notations::add);
        List<String> differences = new ArrayList<>();
        for (Place place : distinct(Place::declaration)) {
            if (place.path().toString().matches("|/apiVersion|/kind")) {
                // With another value there, it is no Scenario.
                continue;
            }
            Set<JsonNode> values = new LinkedHashSet<>(types);
            if (place.value().isValueNode() && !ScenarioSchema.takes(ScenarioSchema.ROOT, place.with(ANY_TEXT))) {
                values.addAll(notations);
            }
            values.addAll(ScenarioSchema.words(place.declaration()));
            values.addAll(edges(place.declaration()));
            if (place.path().toString().matches(".*/(size|minSize)")) {
                // That many nodes take seconds to make.
                values.remove(place.declaration().get("maximum"));
            }
            values.forEach(value -> difference(place, place.with(value))
                    .ifPresent(text -> differences.add(place.path() + " = " + value + ": " + text)));
        }

        assertThat(differences).isEmpty();
    }

    @Test
    void bothRequireTheSameFields() {
        List<String> differences = new ArrayList<>();
        for (Place place : distinct(Place::declaration)) {
            JsonNode changed = place.document().deepCopy();
            if (!place.path().matches() && changed.at(place.path().head()) instanceof ObjectNode parent) {
                parent.remove(place.path().last().getMatchingProperty());
                difference(place, changed).ifPresent(text -> differences.add("without " + place + ": " + text));
            }
        }

        assertThat(differences).isEmpty();
    }

    @Test
    void aSettingAtItsDefaultChangesNothing() {
        Place top = PLACES.get(0);
        JsonNode given = Place.scenarioIn(top.file());
        JsonNode left = given.deepCopy();
        List<Place> settings = PLACES.stream()
                .filter(place ->
                        place.file().equals(top.file()) && place.declaration().has("default"))
                .filter(place -> !place.path().toString().contains("/0"))
                .toList();
        for (Place place : settings) {
            String name = place.path().last().getMatchingProperty();
            ((ObjectNode) given.at(place.path().head()))
                    .set(name, place.declaration().get("default"));
            ((ObjectNode) left.at(place.path().head())).remove(name);
        }

        assertThat(settings).hasSizeGreaterThan(80);
        assertThat(digest(top, given)).isEqualTo(digest(top, left));
    }

    private static String digest(Place place, JsonNode document) {
        Scenario scenario = place.load(document);
        List<Document> objects = Manifests.read(place.file());
        return scenario.with(objects.subList(1, objects.size())).play().digest();
    }

    private static Optional<String> difference(Place place, JsonNode changed) {
        Optional<String> refusal = place.refusalOf(changed);
        if (ScenarioSchema.takes(ScenarioSchema.ROOT, changed)) {
            return refusal.filter(text -> !BEYOND_A_SCHEMA.matcher(text).find())
                    .map(text -> "only the loader refuses it: " + text);
        }
        return refusal.isPresent() ? Optional.empty() : Optional.of("only the schema refuses it");
    }

    /** The default, the bounds, and the whole numbers just beyond them. */
    private static List<JsonNode> edges(JsonNode declaration) {
        List<JsonNode> edges = new ArrayList<>();
        for (JsonNode shape : ScenarioSchema.shapes(declaration)) {
            Stream.of("default", "minimum", "maximum")
                    .filter(shape::has)
                    .map(shape::get)
                    .forEach(edges::add);
            if (shape.has("minimum")) {
                edges.add(JSON.valueToTree(shape.get("minimum").asLong() - 1));
            }
            if (shape.has("maximum")) {
                edges.add(JSON.valueToTree(shape.get("maximum").asLong() + 1));
            }
        }
        return edges;
    }

    /** All words that the loader lists for an unknown one. It lists those around it, so a long list takes several tries. */
    private static Set<String> known(Place place, Function<String, JsonNode> withWord) {
        TreeSet<String> known = new TreeSet<>();
        boolean more = true;
        while (more) {
            String word = (known.isEmpty() ? "" : known.last()) + NONSENSE;
            Matcher refusal =
                    KNOWN.matcher(place.refusalOf(withWord.apply(word)).orElse(""));
            if (!refusal.matches() || refusal.group(1).matches(OPEN_WORDS)) {
                break;
            }
            more = known.addAll(Stream.of(refusal.group(2).split(", ", -1))
                            .filter(each -> !each.equals("..."))
                            .toList())
                    && refusal.group(2).endsWith(", ...");
        }
        return known;
    }

    /** The keys that tell the alternatives of an object apart: the first that each requires. */
    private static List<String> introductions(Place place) {
        return ScenarioSchema.shapes(place.declaration()).stream()
                .filter(shape -> shape.has("type") && shape.has("required"))
                .map(shape -> shape.get("required").get(0).asText())
                .toList();
    }

    private static List<String> notModelled(JsonNode shape) {
        return shape.path("patternProperties").properties().stream()
                .flatMap(names ->
                        Stream.of(names.getKey().replaceAll("[()^$]", "").split("\\|", -1)))
                .toList();
    }

    private static Set<String> stems(List<JsonNode> words) {
        return new TreeSet<>(words.stream().map(SchemaAgreementTest::stem).toList());
    }

    /** A ready-made check has its value after a sign. */
    private static String stem(JsonNode word) {
        return word.asText().replaceAll("=.*", "");
    }

    private static Place first(String path) {
        return PLACES.stream()
                .filter(place -> place.path().toString().equals(path))
                .findFirst()
                .orElseThrow();
    }

    /** The first place for each part of the schema. */
    private static List<Place> distinct(Function<Place, JsonNode> part) {
        Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return PLACES.stream().filter(place -> seen.add(part.apply(place))).toList();
    }
}
