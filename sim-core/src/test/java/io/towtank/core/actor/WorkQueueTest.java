package io.towtank.core.actor;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiException;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Unstructured;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private final Simulation sim = Simulation.builder()
            .components()
            .timing(Timing.instant().with(Latencies.API_CALL, Range.ofMillis(100, 100)))
            .build();
    private final List<Long> millis = new ArrayList<>();

    private ActorContext actor() {
        List<ActorContext> contexts = new ArrayList<>();
        sim.world().spawn("controller", contexts::add);
        return contexts.get(0);
    }

    private WorkQueue<String> queue(WorkQueue.Sync<String> sync) {
        ActorContext context = actor();
        return new WorkQueue<>(context, context.api(), (key, api) -> {
            millis.add(sim.elapsed().toMillis());
            sync.run(key, api);
        });
    }

    @Test
    void aKeyIsNotSyncedAgainUntilAllItsCallsAreAnswered() {
        WorkQueue<String> queue = queue((key, api) -> api.call(server -> 1).then(reply -> api.call(server -> 2)));
        queue.add("a");
        queue.add("a");
        sim.runFor(Duration.ofMillis(50));
        queue.add("a");
        queue.add("a");
        sim.runUntilSettled();

        assertThat(millis).containsExactly(0L, 200L);
    }

    @Test
    void aRefusedSyncIsRetriedWithBackOffButLetsTheClusterSettle() {
        queue((key, api) -> api.call(server -> {
                    throw new ApiException(403, "Forbidden", "no");
                }))
                .add("a");

        assertThat(sim.runUntilSettled()).isTrue();
        sim.runFor(Duration.ofMillis(300));

        assertThat(millis).containsExactly(0L, 105L, 215L, 335L);
    }

    @Test
    void aFailureDoesNotPutOffARetryThatIsDueSooner() {
        WorkQueue<String> queue = queue((key, api) -> api.call(server -> {
            throw new ApiException(403, "Forbidden", "no");
        }));
        queue.add("a");
        sim.runFor(Duration.ofSeconds(4));
        queue.add("a");
        sim.runFor(Duration.ofSeconds(3));

        assertThat(millis).endsWith(3455L, 4000L, 6115L);
    }

    @Test
    void aPostponedSyncLeavesTheBackOffAsItIs() {
        List<WorkQueue<String>> queues = new ArrayList<>();
        queues.add(queue((key, api) -> {
            if (millis.size() == 3) {
                queues.get(0).postpone(key);
                queues.get(0).add(key);
            } else {
                api.call(server -> {
                    throw new ApiException(403, "Forbidden", "no");
                });
            }
        }));
        queues.get(0).add("a");
        sim.runFor(Duration.ofMillis(400));

        assertThat(millis).containsExactly(0L, 105L, 215L, 215L, 335L);
    }

    @Test
    void aRateLimitLetsABurstThroughAndSpacesTheRest() {
        ApiClient limited = actor().connect(20, 3);
        for (int i = 0; i < 5; i++) {
            limited.call(server -> millis.add(sim.elapsed().toMillis()));
        }
        sim.runUntilSettled();

        assertThat(millis).containsExactly(100L, 100L, 100L, 150L, 200L);
    }

    @Test
    void aWriteIsCausedByTheChangeThatQueuedItsKey() {
        WorkQueue<String> queue =
                queue((name, api) -> api.create(Unstructured.of(Kind.SECRET, Meta.named("", name), Fields.EMPTY)));
        actor().view(Kind.CONFIG_MAP).onChange((before, map) -> queue.add(map.name()));
        sim.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: twin}}");
        sim.runUntilSettled();

        Entry secret = sim.journal().entry(sim.journal().lastId());
        assertThat((Object) secret.about()).isEqualTo(Kind.SECRET.key("twin"));
        assertThat(secret.actor()).isEqualTo("controller");
        assertThat((Object) sim.journal().entry(secret.cause()).about()).isEqualTo(Kind.CONFIG_MAP.key("twin"));
    }
}
