package io.towtank.scenarios.server;

import static io.towtank.scenarios.server.Rig.MAPS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.server.Rig.Reply;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class WatchTest {
    @AutoClose
    private final HttpsRig rig = new HttpsRig();

    private static String summary(Fields event) {
        return event.get("type") + " "
                + new FieldPath("object.metadata.name")
                        .text(event, new FieldPath("object.metadata.resourceVersion").text(event, ""));
    }

    private void annotate(String namespace, String map, String value) {
        rig.sim
                .server()
                .patch(
                        Kind.CONFIG_MAP.key(namespace, map),
                        old -> old.withMeta(old.meta().withAnnotation("a", value)));
    }

    @Test
    void aWatchFromAVersionSeesObjectsEnterAndLeaveItsSelector() {
        rig.post(MAPS, "{metadata: {name: old, labels: {seen: 'yes'}}}");
        String version = rig.post(MAPS, "{metadata: {name: a}}").at("metadata.resourceVersion");
        rig.merge(MAPS + "/a", "{metadata: {labels: {seen: 'yes'}}}");
        rig.merge(MAPS + "/a", "{data: {k: v}}");
        rig.merge(MAPS + "/a", "{metadata: {labels: {seen: 'no'}}}");
        rig.delete(MAPS + "/old");

        Stream<Fields> events = rig.watch(MAPS
                + "?labelSelector=seen%3Dyes&allowWatchBookmarks=true&timeoutSeconds=1&resourceVersion=" + version);

        assertThat(events.map(WatchTest::summary))
                .containsExactly(
                        "ADDED a",
                        "MODIFIED a",
                        "DELETED a",
                        "DELETED old",
                        "BOOKMARK " + rig.sim.journal().lastId());
    }

    @Test
    void aStreamedListEndsWithABookmark() {
        rig.post(MAPS, "{metadata: {name: a}}");

        List<Fields> events = rig.watch(
                        MAPS
                                + "?fieldSelector=metadata.name%3Da&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true")
                .limit(2)
                .toList();

        assertThat(summary(events.get(0))).isEqualTo("ADDED a");
        assertThat(new FieldPath("object.metadata.annotations['k8s.io/initial-events-end']").text(events.get(1), ""))
                .isEqualTo("true");
    }

    @Test
    void aVersionThatIsForgottenIsGone() {
        String version = rig.post(MAPS, "{metadata: {name: a}}").at("metadata.resourceVersion");
        IntStream.rangeClosed(0, 10_000).forEach(i -> annotate("default", "a", "" + i));

        assertThat(rig.watch(MAPS + "?resourceVersion=" + version)
                        .map(event -> event.get("type") + " " + new FieldPath("object.code").number(event)))
                .containsExactly("ERROR 410");
    }

    private void fiftyClientsLoseNoWriteAndSeeOneOrder() throws Exception {
        int clients = 50;
        int writes = clients * 3;
        String version = rig.post(MAPS, "{metadata: {name: counter}, data: {count: '0'}}")
                .at("metadata.resourceVersion");
        rig.api.setSpeed(100);
        Callable<List<Fields>> client = () -> {
            Stream<Fields> events = rig.watch(MAPS + "?resourceVersion=" + version);
            String own =
                    rig.post(MAPS, "{metadata: {generateName: own-}}").is(201).at("metadata.name");
            rig.merge(MAPS + "/counter", "{data: {" + own + ": here}}").is(200);
            Reply written;
            do {
                Reply read = rig.get(MAPS + "/counter");
                String next = "" + (Integer.parseInt(read.at("data.count")) + 1);
                written = rig.put(MAPS + "/counter", read.body().edit("data", data -> data.with("count", next)));
            } while (written.code() == 409);
            written.is(200);
            return events.limit(writes)
                    .map(event -> event.object("object").object("metadata").without("managedFields"))
                    .toList();
        };
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        List<List<Fields>> seen = new ArrayList<>();
        try {
            for (Future<List<Fields>> each : threads.invokeAll(
                    IntStream.range(0, clients).mapToObj(i -> client).toList())) {
                seen.add(each.get());
            }
        } finally {
            threads.shutdownNow();
        }

        Fields data = rig.get(MAPS + "/counter").body().object("data");
        assertThat(data.get("count")).isEqualTo("" + clients);
        assertThat(data.size()).isEqualTo(clients + 1);
        assertThat(rig.get(MAPS + "?fieldSelector=metadata.name!%3Dkube-root-ca.crt")
                        .body()
                        .list("items"))
                .hasSize(clients + 1);
        assertThat(seen).allMatch(seen.get(0)::equals);
        assertThat(seen.get(0).stream().map(metadata -> Long.parseLong(metadata.string("resourceVersion", ""))))
                .hasSize(writes)
                .isSorted()
                .doesNotHaveDuplicates();
    }

    /** The server has seconds of patience with the one, and the fifty use them. */
    @Test
    void aWatcherThatDoesNotReadHoldsUpNoneOfFiftyClientsAndIsDropped() throws Exception {
        int changes = 300;
        String maps = MAPS.replace("default", "kube-system");
        String version = rig.post(maps, "{metadata: {name: big}, data: {k: " + "x".repeat(100_000) + "}}")
                .at("metadata.resourceVersion");
        try (Socket deaf = rig.tls
                .getSocketFactory()
                .createSocket("127.0.0.1", rig.api.url().getPort())) {
            deaf.setReceiveBufferSize(4096);
            deaf.getOutputStream()
                    .write(("GET " + maps + "?watch=true&resourceVersion=" + version
                                    + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                                    + rig.api.config().getOauthToken() + "\r\n\r\n")
                            .getBytes(UTF_8));
            assertThat(deaf.getInputStream().read()).isEqualTo('H');
            Stream<Fields> other = rig.watch(maps + "?fieldSelector=metadata.name%3Dsmall");

            IntStream.range(0, changes).forEach(i -> annotate("kube-system", "big", "" + i));
            rig.post(maps, "{metadata: {name: small}}").is(201);
            rig.sim.assume("outside-client");
            rig.sim.runFor(Duration.ofHours(1));

            assertThat(other.limit(1).map(WatchTest::summary)).containsExactly("ADDED small");
            assertThat(rig.sim.elapsed()).isEqualTo(Duration.ofHours(1));
            fiftyClientsLoseNoWriteAndSeeOneOrder();
            while (rig.sim.warnings().isEmpty()) {
                Thread.sleep(50);
            }
            assertThat(rig.sim.warnings())
                    .containsExactly("a client's watch of configmaps was dropped, since the client did not read it");
            assertThat(isClosed(deaf)).isTrue();
        }
    }

    /** Writing to a connection that the other side has closed fails, at the latest the next time. */
    private static boolean isClosed(Socket socket) throws InterruptedException {
        try {
            for (int i = 0; i < 1000; i++) {
                socket.getOutputStream().write('\n');
                Thread.sleep(10);
            }
            return false;
        } catch (IOException closed) {
            return true;
        }
    }
}
