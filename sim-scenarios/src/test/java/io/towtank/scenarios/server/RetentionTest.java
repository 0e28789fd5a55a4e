package io.towtank.scenarios.server;

import static io.towtank.scenarios.server.Rig.MAPS;
import static io.towtank.scenarios.server.Rig.PODS;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Unstructured;
import java.lang.ref.WeakReference;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class RetentionTest {
    private static final String MEGABYTE = "x".repeat(1_000_000);

    private final HttpsRig rig = new HttpsRig();

    @AfterEach
    void close() {
        rig.close();
    }

    private void create(String name) {
        rig.sim
                .server()
                .create(Unstructured.of(
                        Kind.CONFIG_MAP, Meta.named("default", name), Fields.of("data", Fields.of("k", MEGABYTE))));
    }

    private void flood() {
        for (int i = 0; i < 40; i++) {
            create("large");
            rig.delete(MAPS + "/large").is(200);
        }
    }

    @Test
    void aDeletedObjectIsLetGo() {
        rig.post(MAPS, "{metadata: {name: a}, data: {k: v}}").is(201);
        rig.post(MAPS, "{metadata: {name: b}}").is(201);
        Key<Unstructured> key = Kind.CONFIG_MAP.key("default", "a");
        WeakReference<Object> object = new WeakReference<>(rig.sim.server().get(key));
        String page = rig.get(MAPS + "?limit=1").at("metadata.continue");
        rig.delete(MAPS + "/a").is(200);
        rig.get(MAPS + "?limit=1&continue=" + page).is(200);

        flood();
        rig.sim.runFor(Duration.ofSeconds(1));
        System.gc();

        assertThat(object.get()).isNull();
        rig.get(MAPS + "?limit=1&continue=" + page).is(410);
    }

    @Test
    void aFloodExpiresTheWatchesOfItsOwnKindAlone() {
        String version = rig.get(MAPS).at("metadata.resourceVersion");
        rig.post(PODS, "{metadata: {name: p}, spec: {containers: [{name: c, image: c}]}}")
                .is(201);

        flood();

        assertThat(rig.watch(MAPS + "?resourceVersion=" + version)
                        .map(event -> new FieldPath("object.code").number(event)))
                .containsExactly(410L);
        assertThat(rig.watch(PODS + "?resourceVersion=" + version).limit(1).map(event -> event.get("type")))
                .containsExactly("ADDED");
    }

    @Test
    void writesAreRefusedOnceTooManyWaitForTheClock() {
        int status = 200;
        for (int i = 0; i < 100 && status == 200; i++) {
            create("large");
            status = rig.delete(MAPS + "/large").code();
        }

        assertThat(status).isEqualTo(429);
        rig.get(MAPS + "?labelSelector=none").is(200);
        rig.sim.runFor(Duration.ofSeconds(1));
        rig.delete(MAPS + "/large").is(200);
    }

    @Test
    void whatVersionsShareIsCountedOnce() {
        create("large");
        String version = rig.get(MAPS + "?labelSelector=none").at("metadata.resourceVersion");
        for (int i = 0; i < 100; i++) {
            Unstructured map = rig.sim.server().get(Kind.CONFIG_MAP.key("default", "large"));
            rig.sim.server().update(map.withMeta(map.meta().withAnnotation("round", "" + i)));
        }

        assertThat(rig.watch(MAPS + "?resourceVersion=" + version).limit(1).map(event -> event.get("type")))
                .containsExactly("MODIFIED");
    }
}
