package io.towtank.scenarios.junit;

import io.towtank.core.manifest.reader.ManifestReader;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.report.Recording;
import io.towtank.scenarios.report.Report;
import io.towtank.scenarios.report.format.Style;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;

/**
 * Makes each scenario a test, and each of its checks a node of that test. {@code -Dtowtank.seed=N} plays another seed.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicNode> incidents() {
 *     return ScenarioTests.in("src/test/resources/scenarios");
 * }
 * }</pre>
 */
public final class ScenarioTests {
    private ScenarioTests() {}

    /** As {@link #in(Path)}. */
    public static Stream<DynamicNode> in(String folder) {
        return in(Path.of(folder));
    }

    /**
     * The scenarios of a folder, by name. Each file in it is one. So is a folder in it whose files hold one Scenario
     * document between them; one with several is searched in turn, and one with none is left for others to include.
     *
     * @throws BadInputException if there is no scenario, as a test of nothing would pass unseen
     */
    public static Stream<DynamicNode> in(Path folder) {
        List<Path> children = Files.isDirectory(folder) ? ScenarioFiles.atLeastOneIn(folder) : List.of(folder);
        return children.stream().map(path -> node(nameWithin(folder, path), () -> Scenario.load(path)));
    }

    /** One scenario, as when it needs plugins of your own. */
    public static DynamicNode of(Scenario scenario) {
        return node(scenario.name(), () -> scenario);
    }

    private static String nameWithin(Path folder, Path path) {
        Path name = folder.equals(path) ? path.getFileName() : folder.relativize(path);
        return ManifestReader.withoutExtension(String.valueOf(name));
    }

    private static DynamicNode node(String name, Supplier<Scenario> source) {
        try {
            Scenario scenario = source.get();
            Play play = scenario.start(seedOr(scenario.seed()));
            Recording recording = Recording.of(play);
            Result result = play.finish();
            String page = result.passed()
                    ? ""
                    : FailurePage.write(
                            name, scenario.file() + result.digest(), recording, () -> result, result.conclusion(), "");
            result.warnings().forEach(warning -> System.err.println(Style.safe(name + ": warning: " + warning)));
            List<DynamicNode> nodes = new ArrayList<>();
            result.verdicts().forEach(verdict -> nodes.add(test(result, verdict, page)));
            if (nodes.isEmpty()) {
                nodes.add(DynamicTest.dynamicTest("plays to its end", () -> Assertions.assertTrue(result.passed())));
            }
            return DynamicContainer.dynamicContainer(name, nodes);
        } catch (RuntimeException problem) {
            // One broken scenario must not keep the others from running.
            return DynamicTest.dynamicTest(name, () -> {
                throw problem;
            });
        }
    }

    private static long seedOr(long own) {
        return ReplaySeed.requested(Optional.ofNullable(System.getProperty(ReplaySeed.PROPERTY)))
                .orElse(own);
    }

    private static DynamicTest test(Result result, Verdict verdict, String page) {
        return DynamicTest.dynamicTest(verdict.title(), source(verdict.position()), () -> {
            Assumptions.assumeTrue(verdict.conclusion() != Conclusion.UNCHECKED, verdict::toString);
            if (!verdict.conclusion().isClear()) {
                Assertions.fail(Report.of(result).describe(verdict) + page);
            }
        });
    }

    /** Lets an IDE jump to the check. */
    private static @Nullable URI source(Position position) {
        Path file = Path.of(position.file());
        return position.line() > 0 && Files.isRegularFile(file)
                ? URI.create(file.toUri() + "?line=" + position.line())
                : null;
    }
}
