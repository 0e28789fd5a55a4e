package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.api.Deletion;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Note;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StaticPodsTest {
    private static final String VICTIM = pod("victim", "towtank/stop-after: never", requests("cpu: 2"), "");
    private static final String STATIC = pod("web", "", "resources: {limits: {cpu: 1}}", "");

    @Test
    void theMirrorComesAfterTheVictimHasDiedAndTheCausesSaySo() {
        Rig rig = new Rig(VICTIM, NODE).until(10);
        rig.addStatic(STATIC);

        assertThat(rig.until(39).has("web-n-1")).isFalse();
        assertThat(rig.until(40).get("web-n-1").isReady()).isTrue();
        List<String> notes = new ArrayList<>();
        Entry entry = rig.sim.journal().entry(rig.get("victim").meta().version());
        for (; entry != null; entry = rig.sim.journal().entry(entry.cause())) {
            if (entry instanceof Note note) {
                notes.add(0, note.message());
            }
        }
        assertThat(notes)
                .containsExactly(
                        "the static pod arrived on n-1, unknown to the API",
                        "the kubelet stops it to make room for the critical pod default/web-n-1",
                        "the preempted pod's containers have exited");
    }

    @Test
    void onRequestTheMirrorComesFirst() {
        Rig rig = new Rig(VICTIM + config("towtank: {mirrorPodFirst: true}"), NODE).until(10);
        rig.addStatic(STATIC);

        assertThat(rig.until(11).get("web-n-1").phase()).isEqualTo(Phase.PENDING);
        assertThat(rig.get("victim").isReady()).isTrue();
        assertThat(rig.until(40).get("web-n-1").isReady()).isTrue();
    }

    @Test
    void aForceDeletedMirrorReturnsAtTheNextSyncAndItsContainerIsUntouched() {
        Rig rig = new Rig("", NODE);
        rig.addStatic(STATIC);
        rig.until(10).sim.server().delete(Kind.POD.key("web-n-1"), Deletion.DEFAULT.withGraceSeconds(0));

        assertThat(rig.until(69).has("web-n-1")).isFalse();
        assertThat(rig.until(100).get("web-n-1").isReady()).isTrue();
        assertThat(rig.events("Started")).hasSize(1);
    }

    @Test
    void aChangedFileStopsTheOldPodFirstAndAnEqualOneDoesNothing() {
        Rig rig = new Rig("", NODE, Behaviour.of("").stopAfter("5s"));
        rig.addStatic(STATIC);
        rig.until(10).addStatic(STATIC);
        rig.until(20).addStatic(STATIC.replace("image: app", "image: newer"));

        assertThat(rig.until(30).timeline("Started")).containsExactly("0 main", "25 main");
        assertThat(rig.get("web-n-1").spec().containers().get(0).image()).isEqualTo("newer");
    }

    @Test
    void aMirrorPodOfADumpBecomesAStaticPod() {
        Rig rig = new Rig("""
            apiVersion: v1
            kind: Pod
            metadata: {name: etcd-n-1, annotations: {kubernetes.io/config.mirror: abc, kubernetes.io/config.hash: abc}}
            spec: {nodeName: n-1, containers: [{name: main, image: etcd}]}
            status: {phase: Running}
            """, NODE);

        rig.until(10).delete("etcd-n-1");
        assertThat(rig.until(11).get("etcd-n-1").isActive()).isTrue();
        assertThat(rig.events("Killing")).isEmpty();

        rig.machines().removeStaticPod("n-1", "etcd");
        assertThat(rig.until(12).has("etcd-n-1")).isFalse();
    }
}
