package io.towtank.scenarios.report;

import io.towtank.core.Simulation;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Unstructured;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells, for any number of workloads and Services of one cluster, what now keeps their pods from serving. */
public final class Shortfalls {
    private final Simulation simulation;
    private @Nullable Explainer explainer;

    public Shortfalls(Simulation simulation) {
        this.simulation = simulation;
    }

    /** A line for each distinct cause, as {@link Why#causes()} heads them. */
    public List<String> of(Key<?> subject) {
        ApiObject object = simulation.server().get(subject);
        DesiredPods desired = object instanceof Unstructured owner ? DesiredPods.of(simulation, owner) : null;
        if (explainer == null) {
            explainer = new Explainer(simulation);
        }
        return desired == null
                ? List.of(explainer.of(subject, Explainer.NOW).heading())
                : new Shortfall(simulation, explainer, desired)
                        .causes().stream().map(Explanation::heading).toList();
    }

    /** The entry in a line, as in {@code pod/web-0: deleted}. */
    public static String describe(Entry entry) {
        return Why.subject(entry.about()) + ": "
                + EntryDescription.of(entry, false).text();
    }
}
