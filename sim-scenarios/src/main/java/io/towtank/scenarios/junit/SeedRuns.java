package io.towtank.scenarios.junit;

import io.towtank.scenarios.Scenario;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Turns a {@link SimulationTest} into one run for each seed. The scenario is read once for all of them. */
final class SeedRuns implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), SimulationTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        SimulationTest test = AnnotationSupport.findAnnotation(context.getTestMethod(), SimulationTest.class)
                .orElseThrow();
        if (test.seeds() < 1) {
            throw new ExtensionConfigurationException("seeds must be at least 1, but is " + test.seeds());
        }
        Scenario scenario = test.scenario().isEmpty()
                ? Scenario.parse("{apiVersion: towtank/v1, kind: Scenario, metadata: {name: test}}")
                : ScenarioFiles.read(test.scenario());
        LongStream seeds = ReplaySeed.requested(context.getConfigurationParameter(ReplaySeed.PROPERTY))
                .map(LongStream::of)
                .orElseGet(() -> LongStream.range(0, test.seeds()).map(offset -> scenario.seed() + offset));
        Scenario played = test.hunt() ? scenario.withHunting() : scenario;
        Set<String> warned = ConcurrentHashMap.newKeySet();
        return seeds.mapToObj(seed -> new SeedRun(played, seed, warned));
    }
}
