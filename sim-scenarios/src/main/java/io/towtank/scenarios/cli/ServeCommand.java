package io.towtank.scenarios.cli;

import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.server.KubernetesApi;
import io.towtank.scenarios.support.OutputKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = "Serve a scenario's cluster as the Kubernetes API, until it is stopped.",
        sortOptions = false,
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # Then, in another terminal: kubectl --kubeconfig sim.config get pods -w",
            "  towtank serve pod-lifetime --kubeconfig sim.config --start-now"
        })
final class ServeCommand implements Callable<Integer> {
    private static final int MAX_PORT = 65_535;

    @Parameters(paramLabel = "FILE", completionCandidates = BundledNames.class, description = ScenarioOptions.FILE)
    String file = "";

    @Option(
            names = "--kubeconfig",
            required = true,
            paramLabel = "OUT",
            description = "Write the address and the token to this file.")
    Path kubeconfig = Path.of("");

    @Option(
            names = "--speed",
            paramLabel = "N",
            description = "Run at N times the wall clock (default: 1); 0 stands still.")
    double speed = 1;

    @Option(names = "--port", paramLabel = "N", description = "Listen on this port of 127.0.0.1 (default: a free one).")
    int port;

    @Mixin
    SeedOption seed = new SeedOption();

    @Option(
            names = "--start-now",
            description = "Make time 0 the wall clock's present, so that clients compute true ages.")
    boolean startNow;

    @Mixin
    ScenarioOptions options = new ScenarioOptions();

    private final Terminal terminal;

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (port < 0 || port > MAX_PORT) {
            throw new BadInputException("--port must be from 0 to " + MAX_PORT);
        }
        Scenario loaded = options.load(file, terminal);
        options.outputs(file, loaded).claim(kubeconfig, OutputKind.KUBECONFIG);
        Scenario scenario = startNow ? loaded.withSettings(builder -> builder.startTime(Instant.now())) : loaded;
        Simulation simulation = scenario.start(seed.of(scenario)).simulation();
        simulation.diagnostics().forEach(this::warn);
        simulation.onDiagnostic(this::warn);
        return new Run().serve(scenario, simulation);
    }

    private void warn(Diagnostic diagnostic) {
        if (!diagnostic.isAssumed() && !diagnostic.isWithdrawn()) {
            terminal.err().println(Style.safe("warning: " + diagnostic));
        }
    }

    /** picocli loads the types in a command's own signatures, whichever command is run. */
    private final class Run {
        int serve(Scenario scenario, Simulation simulation) throws IOException {
            try (KubernetesApi api = listen(simulation)) {
                start(api);
                terminal.print(Style.safe(
                                "Serving " + scenario.name() + " at " + api.url() + "; its kubeconfig is " + kubeconfig)
                        + "\n");
                api.await();
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
            }
            return Exit.HELD;
        }

        private KubernetesApi listen(Simulation simulation) {
            try {
                return KubernetesApi.serve(simulation, port);
            } catch (UncheckedIOException taken) {
                throw new BadInputException(String.valueOf(taken.getMessage()));
            }
        }

        private void start(KubernetesApi api) throws IOException {
            try {
                api.setSpeed(speed);
            } catch (IllegalArgumentException problem) {
                throw new BadInputException("--speed: " + problem.getMessage());
            }
            api.writeKubeconfig(kubeconfig);
        }
    }
}
