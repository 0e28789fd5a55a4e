package io.towtank.scenarios.junit;

import io.towtank.scenarios.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Reads the scenarios of a {@link ScenarioSource}. */
final class ScenarioArguments extends AnnotationBasedArgumentsProvider<ScenarioSource> {
    @Override
    protected Stream<Arguments> provideArguments(
            ParameterDeclarations parameters, ExtensionContext context, ScenarioSource source) {
        return Arrays.stream(source.value())
                .flatMap(ScenarioArguments::read)
                .map(scenario -> Arguments.of(Named.of(scenario.name(), scenario)));
    }

    private static Stream<Scenario> read(String name) {
        Path path = Path.of(name);
        return Files.isDirectory(path)
                ? ScenarioFiles.atLeastOneIn(path).stream().map(Scenario::load)
                : Stream.of(ScenarioFiles.read(name));
    }
}
