package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Whatever strikes pods in the middle of their probes, pulls and waits, none is left stuck once the trouble ends. */
class LifecyclePropertiesTest {
    private static final int PODS = 4;
    private static final String SECRET = "---\n{apiVersion: v1, kind: Secret, metadata: {name: db}}\n";
    private static final List<String> CONTAINERS = List.of(
            "livenessProbe: {grpc: {port: 1}, periodSeconds: 3}, readinessProbe: {grpc: {port: 1}, successThreshold: 2}",
            "startupProbe: {grpc: {port: 1}, periodSeconds: 4}, lifecycle: {preStop: {sleep: {seconds: 5}}}",
            "envFrom: [{secretRef: {name: db}}], lifecycle: {postStart: {sleep: {seconds: 5}}}",
            "livenessProbe: {grpc: {port: 1}}}, {name: second, image: 'second:1'");
    private static final List<String> SPECS = List.of(
            "",
            "volumes: [{name: v, secret: {secretName: db}}], initContainers: [{name: setup, image: 'setup:1',"
                    + " volumeMounts: [{name: v, mountPath: /v}]}]",
            "initContainers: [{name: setup, image: 'setup:1'}, {name: proxy, image: proxy, restartPolicy: Always,"
                    + " startupProbe: {grpc: {port: 1}}, livenessProbe: {grpc: {port: 1}}}]");
    private static final List<Behaviour> TROUBLES = List.of(
            Behaviour.of("").imagePull("fails"),
            Behaviour.of("").pullTime("1s..20s"),
            Behaviour.of("").unhealthyAfter("0s..20s"),
            Behaviour.of("").container("proxy").unhealthyAfter("5s"),
            Behaviour.of("").readyAfter("40s").stopAfter("never"),
            Behaviour.of("").runFor("5s..30s"));

    private static <T> T any(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Property(tries = 100, seed = "1")
    void podsEndReadyOrGone(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder yaml = new StringBuilder(SECRET + config("serializeImagePulls: " + random.nextBoolean()));
        for (int i = 0; i < PODS; i++) {
            yaml.append(pod("p" + i, "", any(CONTAINERS, random), any(SPECS, random)));
        }
        Simulation sim = Simulation.builder()
                .seed(seed)
                .components("kubelet")
                .with(NODE, any(TROUBLES, random))
                .add(yaml.toString())
                .build();
        Set<String> deleted = new HashSet<>();
        for (int i = 0; i < 10; i++) {
            sim.runFor(Duration.ofMillis(random.nextInt(25_000)));
            strike(sim, random, deleted);
        }

        sim.apply(SECRET);
        sim.addBehaviour(Behaviour.of("").imagePull("succeeds").readyAfter("0s").runFor("never"));
        sim.addBehaviour(Behaviour.of("").unhealthyAfter("never"));
        sim.addBehaviour(Behaviour.of("").container("proxy").unhealthyAfter("never"));
        sim.recoverNodes("n-1");

        assertThat(sim.runUntilSettled()).isTrue();
        assertThat(sim.server().list(Kind.POD)).hasSize(PODS - deleted.size()).allMatch(Pod::isReady);
    }

    private static void strike(Simulation sim, Random random, Set<String> deleted) {
        String name = "p" + random.nextInt(PODS);
        switch (random.nextInt(8)) {
            case 0 -> sim.rebootNodes("n-1", Duration.ofSeconds(random.nextInt(30)));
            case 1 -> {
                sim.stopComponent("kubelet");
                sim.runFor(Duration.ofSeconds(random.nextInt(10)));
                sim.startComponent("kubelet");
            }
            case 2 -> {
                if (deleted.add(name)) {
                    sim.delete("pod/" + name);
                }
            }
            case 3 -> {
                sim.apply(SECRET);
                sim.delete("secret/db");
            }
            case 4 -> {
                if (!deleted.contains(name)) {
                    String image = "app:" + random.nextInt(3);
                    sim.server().patch(Kind.POD.key(name), pod -> withImage(pod, image));
                }
            }
            case 5 -> sim.apply(SECRET);
            default -> sim.addBehaviour(any(TROUBLES, random));
        }
    }

    private static Pod withImage(Pod pod, String image) {
        return pod.withSpec(pod.specFields()
                .with(
                        "containers",
                        pod.specFields().objects("containers").stream()
                                .map(container -> container.with("image", image))
                                .toList()));
    }
}
