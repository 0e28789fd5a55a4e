package io.towtank.promised;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the public types  to the list of what is promised. */
class ApiTest {
    private static final Path PROMISED = Path.of("src/test/resources/promised/api.txt");

    private static final String INDENT = "    ";

    private static List<Class<?>> types;

    @BeforeAll
    static void findThePublicTypes() {
        types = new ClassFileImporter()
                .withImportOption(location -> !location.contains("test-classes")).importPackages("io.towtank").stream()
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(ApiTest::isPublic)
                        .sorted(Comparator.<Class<?>, String>comparing(Class::getPackageName)
                                .thenComparing(Class::getName))
                        .toList();
    }

    private static boolean isPublic(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isPublic(type.getEnclosingClass()));
    }

    private static List<String> lines(List<Class<?>> of) {
        List<String> lines = new ArrayList<>();
        for (Class<?> type : of) {
            lines.add(Signatures.header(type));
            Signatures.facts(type).forEach(fact -> lines.add(INDENT + fact));
        }
        return lines;
    }

    private static Map<String, List<String>> factsByType(List<String> lines) {
        Map<String, List<String>> all = new LinkedHashMap<>();
        List<String> facts = new ArrayList<>();
        for (String line : lines) {
            if (line.startsWith(INDENT)) {
                facts.add(line.strip());
            } else {
                facts = new ArrayList<>();
                all.put(line, facts);
            }
        }
        return all;
    }

    /** What would stop a program that was written against the first list from working with the second. */
    private static List<String> breaks(List<String> promised, List<String> built) {
        List<String> breaks = new ArrayList<>();
        Map<String, List<String>> now = factsByType(built);
        factsByType(promised).forEach((type, facts) -> {
            // For a caller, a record does all that a final class did.
            List<String> found = now.getOrDefault(type, now.get(type.replace("final class ", "record ")));
            if (found == null) {
                breaks.add("gone: " + type);
                return;
            }
            facts.stream()
                    .filter(fact -> !found.contains(fact) && !found.contains(Signatures.MUST_IMPLEMENT + fact))
                    .forEach(fact -> breaks.add("gone from " + type + ": " + fact));
            // An interface that is listed without an abstract method is one that only Towtank implements.
            boolean implemented = facts.stream().anyMatch(fact -> fact.startsWith(Signatures.MUST_IMPLEMENT));
            found.stream()
                    .filter(fact -> implemented && fact.startsWith(Signatures.MUST_IMPLEMENT) && !facts.contains(fact))
                    .forEach(fact -> breaks.add("needs a default in " + type + ": " + fact));
        });
        return breaks;
    }

    @Test
    void allThatIsPromisedIsThere() throws IOException {
        List<String> promised = Files.readAllLines(PROMISED);
        List<String> built = lines(types);
        assertThat(breaks(promised, built)).as("breaks of the released API").isEmpty();
    }

    @Test
    void aRemovalAndANewAbstractMethodAreBreaksAndOtherAdditionsAreNot() {
        List<String> promised = List.of("interface A", "    abstract void a()", "    void b()", "record B");
        List<String> built =
                List.of("interface A", "    abstract void a()", "    abstract void c()", "    void d()", "enum C");

        assertThat(breaks(promised, built))
                .containsExactly(
                        "gone from interface A: void b()",
                        "needs a default in interface A: abstract void c()",
                        "gone: record B");
    }

    @Test
    void aPromisedMemberNamesNoTypeOfOursThatIsNotPromised() throws IOException {
        List<String> lines = Files.readAllLines(PROMISED);
        List<String> promised = factsByType(lines).keySet().stream()
                .map(ApiTest::oursIn)
                .map(names -> names.get(0))
                .toList();

        assertThat(lines.stream().flatMap(line -> oursIn(line).stream()).distinct())
                .isSubsetOf(promised);
    }

    private static List<String> oursIn(String line) {
        return Pattern.compile("(?<![\\w.])(core|plugins|scenarios)\\.[\\w.$]*\\w")
                .matcher(line)
                .results()
                .map(found -> found.group())
                .toList();
    }
}
