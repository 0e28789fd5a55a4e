package io.towtank.plugins.controllers.replicaset;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.engine.Rng;
import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.plugins.controllers.workload.DeletionCandidate;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Holds the ranking that is kept up equal to upstream's comparison of each pod with every other. */
class RankingTest {
    private static final long START = 1_700_000_000 * Times.SECOND;

    private final List<Pod> ownPods = new ArrayList<>();
    private final List<Pod> otherPods = new ArrayList<>();
    private final ReplicaSetPods own = new ReplicaSetPods();
    private final ReplicaSetPods other = new ReplicaSetPods();
    private long now = START;

    @Property(tries = 40, seed = "1")
    void theVictimsAreThoseOfARankingFromScratch(@ForAll long seed, @ForAll boolean owned) {
        new RankingTest().churn(Rng.of(seed, "pods"), owned);
    }

    private void churn(Rng random, boolean owned) {
        List<ReplicaSetPods> related = owned ? List.of(other, own) : List.of();
        DeletionRanking kept = null;
        for (int step = 0; step < 200; step++) {
            boolean mine = random.nextInt(4) > 0;
            List<Pod> pods = mine ? ownPods : otherPods;
            ReplicaSetPods set = mine ? own : other;
            if (random.nextInt(5) < 2 && !pods.isEmpty()) {
                set.replace(pods.remove(random.nextInt(pods.size())), null);
            } else {
                pods.add(randomPod("p" + step, random));
                set.replace(null, pods.get(pods.size() - 1));
            }
            now += random.nextInt(3) * 700L * Times.MILLISECOND;
            if (kept == null || !own.listeners.contains(kept)) {
                kept = new DeletionRanking(own, related);
            }
            if (step % 3 == 0) {
                DeletionRanking fresh = new DeletionRanking(own, related);
                List<Pod> victims = kept.first(5, now);
                assertThat(victims).hasSize(Math.min(5, ownPods.size())).isEqualTo(fresh.first(5, now));
                assertUpstreamAgrees(victims, owned);
                fresh.close();
            }
        }
    }

    private Pod randomPod(String name, Rng random) {
        long created = Times.truncate(now) - random.nextInt(4) * Times.SECOND;
        Meta meta = Meta.named("default", name).withIdentity("u" + random.nextLong(), created);
        if (random.nextInt(20) == 0) {
            meta = meta.withAnnotation("controller.kubernetes.io/pod-deletion-cost", "-1");
        }
        Pod pod = Pod.of(meta, Fields.of("containers", List.of(Fields.of("name", "c", "image", "app"))));
        if (random.nextInt(20) == 0) {
            return pod;
        }
        long ready = created + random.nextInt(3) * Times.SECOND;
        ContainerStatus container = new ContainerStatus(
                "c", "app", new ContainerState.Running(ready), null, true, random.nextInt(2), Fields.EMPTY);
        return pod.withNodeName("n" + random.nextInt(5))
                .withStatus(pod.status().withContainers(List.of(), List.of(container)))
                .withCondition(Condition.of(Condition.READY, random.nextInt(20) > 0, ready));
    }

    /** Whenever one of the remaining pods precedes all the others, it must be the next. */
    private void assertUpstreamAgrees(List<Pod> victims, boolean owned) {
        List<DeletionCandidate> rest = new ArrayList<>();
        ownPods.forEach(pod -> rest.add(DeletionCandidate.ranked(pod, owned && pod.isBound() ? siblingsOf(pod) : 0)));
        for (Pod victim : victims) {
            rest.stream()
                    .filter(one -> rest.stream().allMatch(another -> compare(one, another) <= 0))
                    .forEach(first -> assertThat(victim).isEqualTo(first.pod()));
            rest.removeIf(each -> each.pod().equals(victim));
        }
    }

    private int siblingsOf(Pod pod) {
        return (int) List.of(ownPods, otherPods).stream()
                .flatMap(List::stream)
                .filter(each -> each.nodeName().equals(pod.nodeName()))
                .count();
    }

    private int compare(DeletionCandidate a, DeletionCandidate b) {
        if (a.stage() != b.stage() || a.cost() != b.cost()) {
            return a.stage() != b.stage() ? a.stage() - b.stage() : a.cost() - b.cost();
        }
        if (a.siblings() != b.siblings()) {
            return b.siblings() - a.siblings();
        }
        if (a.readySince() == b.readySince() && a.restarts() != b.restarts()) {
            return b.restarts() - a.restarts();
        }
        int byAge = a.readySince() != b.readySince()
                ? magnitude(a.readySince()) - magnitude(b.readySince())
                : magnitude(a.pod().meta().creationTime())
                        - magnitude(b.pod().meta().creationTime());
        return byAge != 0 ? byAge : a.pod().uid().compareTo(b.pod().uid());
    }

    private int magnitude(long time) {
        return time >= now ? -1 : Long.toBinaryString(now - time).length() - 1;
    }
}
