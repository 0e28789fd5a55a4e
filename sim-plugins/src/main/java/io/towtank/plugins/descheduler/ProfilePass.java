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
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the plugins of one profile are given in one pass. */
final class ProfilePass implements Pass {
    private final ActorContext context;
    private final String profile;
    private final Sight sight;
    private final PassRunner runner;
    private final List<Node> nodes;

    // Each accepts every pod until its plugins have started, which they do with this pass in hand.
    private Predicate<Pod> filter = pod -> true;
    private Predicate<Pod> preEvictionFilter = pod -> true;
    private @Nullable Comparator<Pod> sort;
    private @Nullable Comparator<Pod> presort;

    ProfilePass(ActorContext context, Policy.Profile profile, Sight sight, PassRunner runner, List<Node> nodes) {
        this.context = context;
        this.profile = profile.name();
        this.sight = sight;
        this.runner = runner;
        this.nodes = nodes;
        filter = started(profile.filters()).reduce(Predicate::and).orElse(filter);
        preEvictionFilter =
                started(profile.preEvictionFilters()).reduce(Predicate::and).orElse(preEvictionFilter);
        sort = started(profile.sort()).reduce(Comparator::thenComparing).orElse(null);
        presort = started(profile.presort()).reduce(Comparator::thenComparing).orElse(null);
    }

    private <T> Stream<T> started(List<Policy.Enabled<T>> plugins) {
        return plugins.stream().map(plugin -> plugin.start().apply(this));
    }

    @Override
    public List<Node> nodes() {
        return nodes;
    }

    @Override
    public List<Node> readyNodes(Selector selector) {
        return sight.readyNodes(selector);
    }

    @Override
    public List<Pod> podsOn(Node node, Predicate<Pod> wanted) {
        return arranged(sight.unfinishedOn(node), wanted);
    }

    @Override
    public List<Pod> allPodsOn(Node node, Predicate<Pod> wanted) {
        return arranged(sight.podsOn(node), wanted);
    }

    private List<Pod> arranged(Collection<Pod> all, Predicate<Pod> wanted) {
        List<Pod> pods = new ArrayList<>(all.size());
        for (Pod pod : all) {
            if (wanted.test(pod)) {
                pods.add(pod);
            }
        }
        arrange(pods, null);
        return pods;
    }

    @Override
    public <T extends ApiObject> List<T> list(Kind<T> kind) {
        return sight.list(kind);
    }

    @Override
    public void sort(List<Pod> pods, Comparator<Pod> order) {
        arrange(pods, order);
    }

    /** Sorting is stable, so the order that counts most comes last. */
    private void arrange(List<Pod> pods, @Nullable Comparator<Pod> own) {
        context.random().shuffle(pods);
        if (presort != null) {
            pods.sort(presort);
        }
        if (own != null) {
            pods.sort(own);
        }
        if (sort != null) {
            pods.sort(sort);
        }
    }

    @Override
    public boolean hasCome(long time) {
        return sight.hasCome(time);
    }

    @Override
    public long now() {
        return sight.now();
    }

    @Override
    public Optional<Usage> usage(Node node) {
        return sight.usage(node);
    }

    @Override
    public Optional<Usage> usage(Pod pod) {
        return sight.usage(pod);
    }

    @Override
    public Rng random() {
        return context.random();
    }

    @Override
    public Resources requests(Pod pod) {
        return Sight.requests(pod);
    }

    @Override
    public Resources requested(Node node) {
        return sight.requested(node);
    }

    @Override
    public boolean fits(Pod pod, Node node) {
        return Fit.takes(sight, node, pod, node.name().equals(pod.nodeName()));
    }

    @Override
    public Predicate<Pod> fitsAnother(List<Node> among, Predicate<Node> wanted) {
        return new Fit(sight, among, wanted);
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
        Request request = new Request(pod, profile, runner.strategy(), why);
        if (passesFilters(pod) && passesPreEvictionFilters(pod)) {
            runner.ask(request);
        }
        return request;
    }

    @Override
    public <T> void inTurn(List<T> items, Consumer<T> step) {
        runner.inTurn(items, step);
    }

    @Override
    public void warn(String text) {
        context.warn(text);
    }
}
