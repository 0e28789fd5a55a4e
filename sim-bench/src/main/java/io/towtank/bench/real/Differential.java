package io.towtank.bench.real;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.Style;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;

/** Plays a scenario on the real scheduler and controllers and on Towtank, and reports where they end differently. */
public final class Differential {
    private static final int BAD_INPUT = 2;
    private static final int FAULT = 3;
    private static final int MOST_SEEDS = 1_000;

    private final PrintStream out;

    private Differential(PrintStream out) {
        this.out = out;
    }

    /** Takes the folder of the binaries and the scenario's file. The exit statuses are those of {@code towtank}. */
    public static int run(String[] args, PrintStream out, PrintStream errors) throws InterruptedException {
        if (args.length != 2) {
            errors.println("usage: differential FOLDER-WITH-ETCD-AND-KUBERNETES FILE");
            return BAD_INPUT;
        }
        try {
            return new Differential(out).compare(Scenario.load(Path.of(args[1])), Path.of(args[0]));
        } catch (BadInputException problem) {
            errors.println(problem.getMessage());
            return BAD_INPUT;
        } catch (IOException | GeneralSecurityException fault) {
            errors.println("the real run broke off: " + fault.getMessage());
            return FAULT;
        }
    }

    private int compare(Scenario scenario, Path binaries)
            throws IOException, GeneralSecurityException, InterruptedException {
        RealInput input = new RealInput(scenario);
        List<String> obstacles = Obstacles.in(input);
        if (!obstacles.isEmpty()) {
            return decline(obstacles);
        }
        SimulatedRuns seeds = new SimulatedRuns(input, MOST_SEEDS);
        if (!seeds.obstacles().isEmpty()) {
            return decline(seeds.obstacles());
        }
        for (String program :
                List.of("etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl")) {
            if (!Files.isExecutable(binaries.resolve(program))) {
                throw new BadInputException(binaries + " has no program " + program);
            }
        }
        RealRun.End end;
        try (ControlPlane plane = new ControlPlane(binaries)) {
            plane.boot();
            String version = new RealApi(plane).get("/version").string("gitVersion", "");
            if (!version.startsWith("v" + input.release() + ".")) {
                return decline(List.of(
                        "Towtank follows Kubernetes " + input.release() + " here, but the binaries are " + version));
            }
            print("Playing " + scenario.name() + " on Kubernetes " + version + ", which takes "
                    + Durations.format(input.duration()) + ".");
            print("The last states are compared. The scenario's own checks are not judged.");
            end = new RealRun(plane, input).play();
        }
        Comparison comparison = new Comparison(end, seeds);
        if (!seeds.obstacles().isEmpty()) {
            return decline(seeds.obstacles());
        }
        comparison.lines().forEach(this::print);
        return comparison.verdict().exitStatus;
    }

    private int decline(List<String> obstacles) {
        obstacles.forEach(this::print);
        print("INCONCLUSIVE: the real side cannot play this scenario.");
        return Comparison.Verdict.INCONCLUSIVE.exitStatus;
    }

    private void print(String line) {
        out.println(Style.safe(line));
    }
}
