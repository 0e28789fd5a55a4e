package io.towtank.scenarios.script;

import io.towtank.core.SimulationBuilder;
import java.util.List;
import java.util.function.Consumer;

/**
 * Settings that the command can make again, so that a scenario which is given them keeps its replay command.
 *
 * @param arguments what that command gains; none for a setting that leaves the run as it is
 */
public record CommandOption(List<String> arguments, Consumer<SimulationBuilder> settings)
        implements Consumer<SimulationBuilder> {
    @Override
    public void accept(SimulationBuilder builder) {
        settings.accept(builder);
    }
}
