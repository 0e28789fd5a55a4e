package io.towtank.bench.real;

import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Plays a scenario in real time on the real scheduler and controllers, with a stand-in for each kubelet. */
final class RealRun {
    /** The controllers take this long to see the nodes before time 0. */
    private static final long LEAD = 2 * Times.SECOND;

    private static final long WARM_UP_LIMIT = 2 * Times.MINUTE;
    private static final String WARM_UP_NAMESPACE = "kube-public";

    /** These are in force before the first pod of time 0 is admitted. */
    private static final List<Kind<?>> GROUND =
            List.of(Kind.NAMESPACE, Kind.PRIORITY_CLASS, Kind.SERVICE_ACCOUNT, Kind.LIMIT_RANGE, Kind.RESOURCE_QUOTA);

    /**
     * How a real run ended.
     *
     * @param refusals the steps and objects that the real side refused
     * @param lag the most that it fell behind its schedule, in nanoseconds
     */
    record End(Outcome outcome, List<String> refusals, long lag) {}

    private final ControlPlane plane;
    private final RealApi api;
    private final RealInput input;
    private final WallClockLoop loop = new WallClockLoop();
    private final StandInKubelets kubelets;
    private final RealSteps steps;
    private final List<Fields> removedPods = new ArrayList<>();

    RealRun(ControlPlane plane, RealInput input) {
        this.plane = plane;
        this.api = new RealApi(plane);
        this.input = input;
        this.kubelets = new StandInKubelets(api, loop, input);
        this.steps = new RealSteps(api, kubelets, input.scenario.seed());
    }

    End play() throws IOException, InterruptedException {
        List<String> flags = new ArrayList<>();
        input.controllerFlags().entries().forEach((name, value) -> flags.add("--" + name + "=" + value.text()));
        plane.startControllers(flags);
        plane.startScheduler(input.schedulerSettings().fields());
        warmUp();
        plane.watch(
                RealApi.collection(Kind.POD, ""),
                input.duration(),
                line -> loop.after(0, () -> observe(line)),
                () -> loop.after(0, () -> {
                    throw new IOException("the watch of pods ended");
                }));
        for (Node node : input.nodes()) {
            kubelets.register(node.toFields());
        }
        List<Input> objects = input.objects().stream()
                .filter(object -> !kindOf(object).equals(Kind.NODE))
                .toList();
        for (Input object : objects.stream()
                .filter(each -> GROUND.contains(kindOf(each)))
                .sorted(Comparator.comparingInt(each -> GROUND.indexOf(kindOf(each))))
                .toList()) {
            steps.take("apply", object);
        }
        loop.runFor(LEAD);
        loop.resetLag();
        objects.stream()
                .filter(object -> !GROUND.contains(kindOf(object)))
                .forEach(object -> loop.after(0, () -> steps.take("apply", object)));
        for (RealInput.Step step : input.steps()) {
            loop.after(steps.draw(step.at().range()), () -> steps.take(step.name(), step.action()));
        }
        loop.runFor(input.duration());
        return end();
    }

    private static Kind<?> kindOf(Input object) {
        return RealInput.kindOf(object.fields()).orElseThrow();
    }

    /** Has a pod made, found unschedulable and collected, which shows that the scheduler and the controllers work. */
    private void warmUp() throws IOException, InterruptedException {
        Fields job = Json.parse("""
                {"metadata": {"name": "warm-up", "namespace": "%s"}, "spec": {"template": {"spec": {
                  "schedulerName": %s, "restartPolicy": "Never", "containers": [{"name": "c", "image": "c"}]}}}}""".formatted(WARM_UP_NAMESPACE, Json.text(schedulerName())), "warm-up");
        steps.ensureNamespace(WARM_UP_NAMESPACE);
        api.create(Kind.JOB, job);
        awaitWarmUpPods(
                pods -> pods.stream().anyMatch(pod -> pod.object("status").has("conditions")));
        plane.call("DELETE", RealApi.path(RealApi.key(Kind.JOB, job)), Fields.of("propagationPolicy", "Background"));
        awaitWarmUpPods(List::isEmpty);
    }

    private String schedulerName() {
        return input.schedulerSettings().fields().objects("profiles").stream()
                .findFirst()
                .orElse(Fields.EMPTY)
                .string("schedulerName", "default-scheduler");
    }

    private void awaitWarmUpPods(Predicate<List<Fields>> condition) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + WARM_UP_LIMIT;
        while (!condition.test(api.list(Kind.POD, WARM_UP_NAMESPACE))) {
            plane.requireAlive();
            if (System.nanoTime() > deadline) {
                throw new IOException("the scheduler or the controllers did not start to work");
            }
            Thread.sleep(200);
        }
    }

    private void observe(String line) throws IOException, InterruptedException {
        Fields change = Json.parse(line, "watch");
        Fields pod = change.object("object");
        switch (change.string("type", "")) {
            case "ERROR" -> throw new IOException("the watch of pods failed: " + pod.string("message"));
            case "DELETED" -> {
                removedPods.add(pod);
                kubelets.forget(pod);
            }
            default -> kubelets.observe(pod);
        }
    }

    private End end() throws IOException, InterruptedException {
        long over = System.nanoTime();
        Map<Kind<?>, List<Fields>> objects = new HashMap<>();
        for (Kind<?> kind : Outcome.KINDS) {
            objects.put(kind, api.list(kind, ""));
        }
        plane.requireAlive();
        return new End(
                Outcome.of(kind -> objects.getOrDefault(kind, List.of()), removedPods),
                steps.refusals(),
                Math.max(loop.lag(), System.nanoTime() - over));
    }
}
