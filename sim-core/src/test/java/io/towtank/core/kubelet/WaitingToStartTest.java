package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.journal.Event;
import io.towtank.core.model.ContainerState.Waiting;
import io.towtank.core.model.Phase;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingToStartTest {
    private static final String SECRET =
            "---\n{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {a: b}}\n";

    private static String reading(String name, String secret, String key) {
        return pod(
                name, "", "env: [{name: A, valueFrom: {secretKeyRef: {name: " + secret + ", key: " + key + "}}}]", "");
    }

    private static String pulling(String name, String image, String time) {
        return pod(name, "towtank/pull-time: " + time, "", "").replace("image: app", "image: '" + image + "'");
    }

    private static String message(Rig rig, String pod) {
        return rig.state(pod) instanceof Waiting waiting ? waiting.message() : "runs";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        db        | a   | runs
        db        | old | runs
        elsewhere | any | runs
        db        | new | couldn't find key new in Secret default/db
        dv        | a   | secret "dv" not found
        """)
    void whatTimeZeroRefersToExistsAndLaterReferencesMustBeShown(String secret, String key, String expected) {
        Rig rig = new Rig(SECRET + reading("p", "db", "old") + reading("q", "elsewhere", "any"), NODE).until(1);

        rig.sim.apply(reading("late", secret, key));

        assertThat(message(rig.until(2), "late")).isEqualTo(expected);
        assertThat(rig.sim.warnings()).isEmpty();
    }

    @Test
    void anOperatorsPodTemplateOfTimeZeroCountsToo() {
        String custom = "---\n{apiVersion: example.com/v1, kind: Site, metadata: {name: s}, spec: {template: {spec:"
                + " {containers: [{name: c, envFrom: [{secretRef: {name: elsewhere}}]}]}}}}\n";
        Rig rig = new Rig(SECRET + custom, NODE).until(1);

        rig.sim.apply(reading("late", "elsewhere", "a"));

        assertThat(rig.until(2).get("late").isReady()).isTrue();
    }

    @Test
    void aKindOfWhichTheInputShowsNothingIsAGap() {
        Rig rig = new Rig("", NODE).until(1);

        rig.sim.apply(reading("late", "db", "a"));

        assertThat(rig.until(2).get("late").isReady()).isTrue();
        assertThat(rig.sim.warnings()).singleElement().asString().contains("the Secret db");
    }

    @Test
    void aDeletedObjectOrKeyIsMissingButHurtsNoRunningContainer() {
        Rig rig = new Rig(SECRET + reading("p", "db", "a"), NODE).until(1);

        rig.sim.apply(SECRET.replace("{a: b}", "{c: d}") + reading("no-key", "db", "a"));
        assertThat(message(rig.until(2), "no-key")).isEqualTo("couldn't find key a in Secret default/db");

        rig.sim.delete("secret/db");
        rig.sim.apply(reading("no-secret", "db", "a"));
        assertThat(message(rig.until(3), "no-secret")).isEqualTo("secret \"db\" not found");
        assertThat(rig.get("p").isReady()).isTrue();

        rig.sim.apply(SECRET);
        assertThat(rig.sim.runUntilSettled()).isTrue();
        assertThat(rig.get("no-key").isReady()).isTrue();
        assertThat(rig.get("no-secret").isReady()).isTrue();
    }

    @Test
    void rootIsRefusedWhereItIsForbidden() {
        String nonRoot = "securityContext: {runAsNonRoot: true}";
        Rig rig = new Rig(
                        pod("root", "", "securityContext: {runAsUser: 0}", nonRoot)
                                + pod("exempt", "", "securityContext: {runAsUser: 0, runAsNonRoot: false}", nonRoot)
                                + pod("unsaid", "", "", nonRoot),
                        NODE)
                .until(1);

        assertThat(message(rig, "root"))
                .startsWith("container's runAsUser breaks non-root policy (pod: \"root_default(");
        assertThat(message(rig, "exempt")).isEqualTo("runs");
        assertThat(message(rig, "unsaid")).isEqualTo("runs");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''                         | 10 20 30
        maxParallelImagePulls: 2   | 10 10 20
        serializeImagePulls: false | 10 10 10
        """)
    void pullsQueueUpToTheLimit(String settings, String seconds) {
        String pods = pulling("a", "a:1", "10s") + pulling("b", "b:1", "10s") + pulling("c", "c:1", "10s");
        Rig rig = new Rig(pods + config(settings), NODE).until(60);

        assertThat(String.join(" ", rig.timeline("Started")).replace(" main", ""))
                .isEqualTo(seconds);
    }

    @Test
    void aLimitAboveOneContradictsSerialPulls() {
        assertThatThrownBy(() -> new Rig(config("serializeImagePulls: true, maxParallelImagePulls: 2"), NODE))
                .hasMessageContaining("maxParallelImagePulls: cannot be above 1");
    }

    @Test
    void anImageIsCachedUnderAllItsNames() {
        Rig rig = new Rig(pulling("first", "docker.io/library/nginx:1", "10s"), NODE).until(20);

        rig.sim.apply(pulling("second", "nginx:1", "10s"));

        assertThat(rig.until(60).timeline("Started")).containsExactly("10 main", "20 main");
    }

    @Test
    void aPullThatGoesOnFailingFallsQuietAndResumesWithinItsLongestBackOff() {
        Rig rig = new Rig(pod("p"), NODE, Behaviour.of("").imagePull("fails"));
        rig.sim.runFor(Duration.ofDays(7));
        assertThat(rig.events("Pulling")).hasSize(6);

        rig.machines().add(Behaviour.of("").imagePull("succeeds"));

        assertThat(rig.sim.runUntilSettled()).isTrue();
        assertThat(rig.get("p").isReady()).isTrue();
        assertThat(rig.sim.elapsed().minusDays(7)).isBetween(Duration.ofSeconds(1), Duration.ofSeconds(315));
    }

    @Test
    void aPodWaitsForAnAddressUntilAnotherGoes() {
        String node = "{apiVersion: v1, kind: Node, metadata: {name: n-1}, spec: {podCIDR: 10.0.0.0/30}, status:"
                + " {capacity: {cpu: 2, memory: 4Gi}}}\n";
        Rig rig = new Rig(node + pod("a") + pod("b") + pod("host", "", "", "hostNetwork: true")).until(60);
        assertThat(rig.state("b")).isEqualTo(new Waiting("ContainerCreating", ""));
        assertThat(rig.get("host").isReady()).isTrue();
        assertThat(rig.events("FailedCreatePodSandBox"))
                .map(Event::message)
                .singleElement()
                .asString()
                .contains("no IP addresses available");

        rig.delete("a");

        assertThat(rig.until(75).get("b").isReady()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies, value: a}]} | '' | ''
        securityContext: {sysctls: [{name: net.core.somaxconn, value: a}]} | kernel.msg*, net.core | SysctlForbidden
        securityContext: {sysctls: [{name: net/core/somaxconn, value: a}]} | net.core.* | ''
        securityContext: {sysctls: [{name: net.core.somaxconn, value: a}]} | net.core.somaxconn | ''
        os: {name: linux} | '' | ''
        os: {name: windows} | '' | PodOSNotSupported
        """)
    void theKubeletRejectsUnsafeSysctlsAndAnotherSystem(String spec, String allowed, String reason) {
        Rig rig = new Rig(pod("p", "", "", spec) + config("allowedUnsafeSysctls: [" + allowed + "]"), NODE).until(1);

        assertThat(rig.get("p").status().reason()).isEqualTo(reason);
        assertThat(rig.get("p").phase()).isEqualTo(reason.isEmpty() ? Phase.RUNNING : Phase.FAILED);
    }
}
