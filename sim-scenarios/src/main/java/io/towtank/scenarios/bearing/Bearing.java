package io.towtank.scenarios.bearing;

import io.towtank.core.Simulation;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Position;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The gaps of a run at one moment. A gap bears on a question about its object, about that object's pods, or about all
 * pods or nodes.
 */
public final class Bearing {
    /** It bears only on the checks that hold for its sake. */
    public static final Gap NEVER_SERVED = Gap.hindrance(
            "never-served",
            "`no-downtime` or `downtime: all` holds, and covers a Service that no pod has ever served.");

    /** It bears only on the expectation at its position. */
    public static final Gap NEVER_ASKED = new Gap(
            "never-asked", "A run ends before the `when` of an `expect` has held, so that check was never made.");

    private final Simulation simulation;
    private final List<Diagnostic> gaps;
    private final List<Diagnostic> open;
    private final Map<Optional<Position>, List<Diagnostic>> neverAsked;
    private final Map<Topic, List<Diagnostic>> answers = new HashMap<>();
    private @Nullable PodCensus census;

    public Bearing(Simulation simulation) {
        this.simulation = simulation;
        this.gaps = simulation.diagnostics().stream().filter(Diagnostic::isGap).toList();
        this.open = gaps.stream()
                .filter(gap -> !gap.isAssumed() && !isNeverServed(gap) && !isNeverAsked(gap))
                .toList();
        this.neverAsked = gaps.stream()
                .filter(gap -> !gap.isAssumed() && isNeverAsked(gap))
                .collect(Collectors.groupingBy(Diagnostic::position));
    }

    /** All of them, whether or not they bear on anything. */
    public List<Diagnostic> gaps() {
        return gaps;
    }

    /** Those on a check, which holds for these Services only because they never served. */
    public List<Diagnostic> on(Topic topic, List<Key<?>> unserved) {
        Stream<Diagnostic> own = gaps.stream()
                .filter(gap -> !gap.isAssumed()
                        && isNeverServed(gap)
                        && gap.object().filter(unserved::contains).isPresent());
        return unserved.isEmpty()
                ? on(topic)
                : Stream.concat(on(topic).stream(), own).toList();
    }

    /** Those on an expectation whose {@code when}, on that topic, never held. A gap may be why it did not. */
    public List<Diagnostic> onUnasked(Position expectation, Topic when) {
        // The log gives no position to the gaps beyond its limit.
        List<Diagnostic> own = neverAsked.getOrDefault(
                Optional.of(expectation), neverAsked.getOrDefault(Optional.<Position>empty(), List.of()));
        return Stream.concat(own.stream(), on(when).stream()).toList();
    }

    public static boolean isNeverAsked(Diagnostic gap) {
        return gap.code().equals(NEVER_ASKED.code());
    }

    private static boolean isNeverServed(Diagnostic gap) {
        return gap.code().equals(NEVER_SERVED.code());
    }

    public List<Diagnostic> on(Topic topic) {

        return open.isEmpty() || topic.equals(Topic.EVERYTHING)
                ? open
                : answers.computeIfAbsent(topic, asked -> {
                    Predicate<Key<?>> meant = meaning(asked);
                    return open.stream()
                            .filter(gap -> gap.affectsAll() || touched(gap).anyMatch(meant))
                            .toList();
                });
    }

    private Stream<Key<?>> touched(Diagnostic gap) {
        return Stream.concat(gap.object().stream(), gap.affected().stream())
                .flatMap(key -> census().around(key).stream());
    }

    /** Which objects and workloads a topic takes in. */
    private Predicate<Key<?>> meaning(Topic topic) {
        if (topic.name().isEmpty()) {
            return topic.selector().isEverything()
                    ? key -> topic.isIn(key.namespace())
                    : selected(topic, topic.selector());
        }
        List<Key<?>> named = named(topic);
        Predicate<Key<?>> meant = named.isEmpty()
                ? key -> topic.names(key) || (topic.isIn(key.namespace()) && hasUnknownPods(key))
                : topic::names;
        for (Key<?> key : named) {
            meant = meant.or(census().around(key)::contains);
            if (key.kind().equals(Kind.NAMESPACE)) {
                meant = meant.or(other -> other.namespace().equals(key.name()));
            } else if (key.kind().equals(Kind.RESOURCE_QUOTA)) {
                meant = meant.or(other -> other.namespace().equals(key.namespace()));
            } else if ((key.kind().equals(Kind.SERVICE) || key.kind().equals(Kind.POD_DISRUPTION_BUDGET))
                    && simulation.server().get(key) instanceof Unstructured selecting) {
                meant = meant.or(selected(Topic.of(key), selecting.selector()));
            }
        }
        return meant;
    }

    private List<Key<?>> named(Topic topic) {
        ApiServer server = simulation.server();
        return Stream.<Key<?>>concat(
                        server.kinds().stream()
                                .filter(kind -> !kind.equals(Kind.POD)
                                        && (topic.kind().isEmpty() || kind.isCalled(topic.kind())))
                                .flatMap(kind -> server.list(kind).stream())
                                .map(ApiObject::key),
                        census().members.stream().map(PodCensus.Member::source))
                .filter(topic::names)
                .distinct()
                .toList();
    }

    /**
     * The labels of pods that were never made are not known. They are taken to match a selector that matches no known
     * pod, that only excludes, or that has their object's name or labels.
     */
    private Predicate<Key<?>> selected(Topic topic, Selector selector) {
        Set<Key<?>> workloads = census().members.stream()
                .filter(member -> topic.isIn(member.source().namespace()) && selector.matches(member.labels()))
                .map(PodCensus.Member::workload)
                .collect(Collectors.toSet());
        boolean open = workloads.isEmpty() || selector.matches(Labels.NONE);
        return key -> workloads.contains(key)
                || (topic.isIn(key.namespace()) && hasUnknownPods(key) && (open || resembles(key, selector)));
    }

    private boolean hasUnknownPods(Key<?> key) {
        return !census().hasPods(key)
                && (key.kind().equals(Kind.POD)
                        || WorkloadTemplate.KINDS.contains(key.kind())
                        || !Kind.builtIn().contains(key.kind()));
    }

    private boolean resembles(Key<?> key, Selector selector) {
        ApiObject object = simulation.server().get(key);
        return selector.requirements().stream().anyMatch(each -> each.values().contains(key.name()))
                || (object != null && hasLabels(object.toFields(), selector));
    }

    private static boolean hasLabels(@Nullable Object value, Selector selector) {
        if (value instanceof Fields fields) {
            return (fields.get("labels") instanceof Fields labels
                            && labels.keys().stream().allMatch(key -> labels.get(key) instanceof String)
                            && selector.matches(Labels.of(labels)))
                    || fields.keys().stream().anyMatch(key -> hasLabels(fields.get(key), selector));
        }
        return value instanceof List<?> list && list.stream().anyMatch(element -> hasLabels(element, selector));
    }

    private PodCensus census() {
        if (census == null) {
            census = new PodCensus(simulation);
        }
        return census;
    }
}
