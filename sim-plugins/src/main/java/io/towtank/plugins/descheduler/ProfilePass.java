package io.towtank.plugins.descheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.Rng;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Selector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Implements {@link Pass} for the plugins of one profile. */
final class ProfilePass implements Pass {
    private final ActorContext context;
    private final String profile;
    private final ClusterCache cluster;
    private final PassRunner runner;
    private final List<Node> nodes;

    // A plugin may call this pass while it creates its filter. Until then, the filters accept every pod.
    private Predicate<Pod> filter = pod -> true;
    private Predicate<Pod> preEvictionFilter = pod -> true;
    private @Nullable Comparator<Pod> sort;
    private @Nullable Comparator<Pod> presort;

    ProfilePass(
            ActorContext context, Policy.Profile profile, ClusterCache cluster, PassRunner runner, List<Node> nodes) {
        this.context = context;
        this.profile = profile.name();
        this.cluster = cluster;
        this.runner = runner;
        this.nodes = nodes;
        filter = combine(profile.filters(), each -> each.filter(this), Predicate::and)
                .orElse(filter);
        preEvictionFilter = combine(profile.preEvictionFilters(), each -> each.preEvictionFilter(this), Predicate::and)
                .orElse(preEvictionFilter);
        sort = combine(profile.sort(), each -> each.order(this), Comparator::thenComparing)
                .orElse(null);
        presort = combine(profile.presort(), each -> each.order(this), Comparator::thenComparing)
                .orElse(null);
    }

    private static <T> Optional<T> combine(
            List<ConfiguredPlugin<?>> plugins, Function<ConfiguredPlugin<?>, T> create, BinaryOperator<T> combiner) {
        return plugins.stream().map(create).reduce(combiner);
    }

    @Override
    public List<Node> nodes() {
        return nodes;
    }

    @Override
    public List<Node> readyNodes(Selector selector) {
        return cluster.readyNodes(selector);
    }

    @Override
    public List<Pod> podsOn(Node node, Predicate<Pod> wanted) {
        return filterAndSort(cluster.unfinishedOn(node), wanted);
    }

    @Override
    public List<Pod> allPodsOn(Node node, Predicate<Pod> wanted) {
        return filterAndSort(cluster.podsOn(node), wanted);
    }

    private List<Pod> filterAndSort(Collection<Pod> all, Predicate<Pod> wanted) {
        List<Pod> pods = new ArrayList<>(all);
        pods.removeIf(wanted.negate());
        sort(pods, null);
        return pods;
    }

    @Override
    public <T extends ApiObject> List<T> list(Kind<T> kind) {
        return cluster.watch(kind).list();
    }

    /** Sorting is stable, so the most significant order is applied last. */
    @Override
    public void sort(List<Pod> pods, @Nullable Comparator<Pod> order) {
        context.random().shuffle(pods);
        if (presort != null) {
            pods.sort(presort);
        }
        if (order != null) {
            pods.sort(order);
        }
        if (sort != null) {
            pods.sort(sort);
        }
    }

    @Override
    public boolean hasCome(long time) {
        if (time > context.now()) {
            cluster.recheckAt(time);
        }
        return time <= context.now();
    }

    @Override
    public long now() {
        cluster.clockWasRead = true;
        return context.now();
    }

    @Override
    public Optional<Usage> usage(Node node) {
        cluster.recheckAt(cluster.metrics().steadyUntil(node));
        return Optional.ofNullable(cluster.metrics().usageOf(node));
    }

    @Override
    public Optional<Usage> usage(Pod pod) {
        cluster.recheckAt(cluster.metrics().steadyUntil(pod));
        return Optional.ofNullable(cluster.metrics().usageOf(pod));
    }

    @Override
    public Rng random() {
        return context.random();
    }

    @Override
    public Resources requests(Pod pod) {
        return ClusterCache.requests(pod);
    }

    @Override
    public Resources requested(Node node) {
        return cluster.requested(node);
    }

    @Override
    public boolean fits(Pod pod, Node node) {
        return NodeFit.fitsNode(cluster, node, pod, node.name().equals(pod.nodeName()));
    }

    @Override
    public Predicate<Pod> fitsAnother(List<Node> candidates, Predicate<Node> wanted) {
        return new NodeFit(cluster, candidates, wanted);
    }

    @Override
    public boolean passesFilters(Pod pod) {
        return filter.test(pod);
    }

    @Override
    public boolean passesPreEvictionFilters(Pod pod) {
        return preEvictionFilter.test(pod);
    }

    @Override
    public EvictionRequest evict(Pod pod, Supplier<String> why) {
        PendingEviction request = new PendingEviction(pod, profile, runner.currentStrategy(), why);
        if (passesFilters(pod) && passesPreEvictionFilters(pod)) {
            runner.queue(request);
        }
        return request;
    }

    @Override
    public <T> void inTurn(List<T> items, Consumer<T> step) {
        items.forEach(item -> runner.queue(() -> step.accept(item)));
    }

    @Override
    public void warn(String text) {
        context.warn(text);
    }
}
