package io.towtank.bench.real;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Release;
import io.towtank.core.engine.Timing;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.ScenarioDocument;
import java.util.List;
import java.util.Optional;

/** A scenario, taken apart for the real side. Towtank has accepted it, and has made the nodes of its groups. */
final class RealInput {
    static final String SCHEDULER_CONFIGURATION = "KubeSchedulerConfiguration";

    /** The kinds that the real side is given. None of them makes the control plane call another server. */
    private static final List<Kind<?>> KINDS = List.of(
            Kind.NAMESPACE,
            Kind.PRIORITY_CLASS,
            Kind.SERVICE_ACCOUNT,
            Kind.LIMIT_RANGE,
            Kind.RESOURCE_QUOTA,
            Kind.CONFIG_MAP,
            Kind.SECRET,
            Kind.SERVICE,
            Kind.ROLE,
            Kind.ROLE_BINDING,
            Kind.NODE,
            Kind.POD,
            Kind.DEPLOYMENT,
            Kind.REPLICA_SET,
            Kind.STATEFUL_SET,
            Kind.DAEMON_SET,
            Kind.JOB,
            Kind.POD_DISRUPTION_BUDGET);

    /** A step that acts, such as {@code scale}, with what stands under that key. */
    record Step(Input at, String name, Input action) {}

    final Scenario scenario;
    final Input spec;
    private final Simulation start;

    RealInput(Scenario scenario) {
        this.scenario = scenario;
        this.start = scenario.start(scenario.seed()).simulation();
        this.spec = scenario.documents().stream()
                .filter(ScenarioDocument::is)
                .findFirst()
                .orElseGet(() -> Document.of(Fields.EMPTY, scenario.file()))
                .input()
                .get("spec");
    }

    static Optional<Kind<?>> kindCalled(String word) {
        return KINDS.stream().filter(kind -> kind.isCalled(word)).findFirst();
    }

    static Optional<Kind<?>> kindOf(Fields object) {
        return kindCalled(object.string("kind", ""))
                .filter(kind -> kind.apiVersion().equals(object.string("apiVersion")));
    }

    /** The objects of an {@code apply} step. */
    static List<Input> applied(Input action) {
        return action.isList()
                ? action.elements()
                : action.has("items") ? action.get("items").elements() : List.of(action);
    }

    long duration() {
        return spec.get("duration").duration();
    }

    Release release() {
        return start.service(Release.class);
    }

    Timing timing() {
        return start.world().timing();
    }

    List<Node> nodes() {
        return start.server().list(Kind.NODE);
    }

    /** The documents of time 0, apart from the Scenario and the scheduler's configuration. */
    List<Input> objects() {
        return scenario.documents().stream()
                .filter(document ->
                        !ScenarioDocument.is(document) && !document.kind().equals(SCHEDULER_CONFIGURATION))
                .map(Document::input)
                .toList();
    }

    /** The fields of the scheduler's configuration. The real side elects no leader. */
    Input schedulerSettings() {
        Input settings = scenario.documents().stream()
                .filter(document -> document.kind().equals(SCHEDULER_CONFIGURATION))
                .findFirst()
                .orElseGet(() -> Document.of(Fields.EMPTY, scenario.file()))
                .input();
        return settings.without("apiVersion")
                .without("kind")
                .without("metadata")
                .without("leaderElection");
    }

    Input controllerFlags() {
        return spec.get("controllers").get("flags");
    }

    List<Step> steps() {
        return spec.get("steps").elements().stream()
                .filter(step -> !step.has("expect"))
                .map(step -> {
                    String name = step.without("at").without("when").fields().keyAt(0);
                    return new Step(step.get(step.has("at") ? "at" : "when"), name, step.get(name));
                })
                .toList();
    }
}
