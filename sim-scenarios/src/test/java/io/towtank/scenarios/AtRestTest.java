package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.api.ApiServer;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Whatever the steps and the races among them, a cluster that has been mended comes to rest in good order. */
class AtRestTest {
    @Property(tries = 40, seed = "20250101", shrinking = ShrinkingMode.OFF)
    void nothingDeletedIsBackNothingIsStuckAndEveryOwnerHasWhatItWants(@ForAll long seed) {
        RandomScenario scenario = new RandomScenario(seed);

        assertThat(faults(scenario, seed))
                .as("seed %d of%n%s", seed, scenario.text)
                .isEmpty();
    }

    static List<String> faults(RandomScenario scenario, long seed) {
        Simulation sim = Scenario.parse(scenario.text).play(seed).simulation();
        if (!sim.isSettled()) {
            return List.of("it has not settled");
        }
        ApiServer server = sim.server();
        List<ApiObject> objects = new ArrayList<>();
        server.kinds().forEach(kind -> objects.addAll(server.list(kind)));
        Set<String> uids = objects.stream().map(ApiObject::uid).collect(Collectors.toSet());
        List<String> faults = new ArrayList<>();
        for (ApiObject object : objects) {
            if (object.isTerminating()) {
                if (!isHeldByClaimInUse(object, server)) {
                    faults.add(object + " is stuck with " + object.meta().finalizers());
                }
            } else if (scenario.deleted.contains(
                    object.namespace() + "/" + object.kind().name() + "/" + object.name())) {
                faults.add(object + " is back");
            } else if (!object.namespace().isEmpty() && server.get(Kind.NAMESPACE.key(object.namespace())) == null) {
                faults.add(object + " has outlived its namespace");
            } else if (!object.meta().owners().stream().map(Owner::uid).allMatch(uids::contains)) {
                faults.add(object + " has outlived its owner");
            } else if (object instanceof Unstructured owner && !hasWhatItWants(owner, server)) {
                faults.add(object + " lacks what it wants: " + owner.status());
            }
        }
        return faults;
    }

    /** A claim waits for the pods that use it, and is the only thing that may. */
    private static boolean isHeldByClaimInUse(ApiObject object, ApiServer server) {
        return object.kind().equals(Kind.PERSISTENT_VOLUME_CLAIM)
                && podsBeside(object, server).stream()
                        .anyMatch(pod -> pod.isBound() && pod.claimNames().contains(object.name()));
    }

    private static List<Pod> podsBeside(ApiObject object, ApiServer server) {
        return server.list(Kind.POD).stream()
                .filter(pod -> pod.namespace().equals(object.namespace()))
                .toList();
    }

    private static boolean hasWhatItWants(Unstructured owner, ApiServer server) {
        List<Pod> pods =
                podsBeside(owner, server).stream().filter(Pod::isActive).toList();
        int replicas = owner.spec().integer("replicas", 0);
        return switch (owner.kind().name()) {
            case "ReplicaSet" ->
                controls(owner, pods, replicas) && counts(owner, replicas, "replicas", "readyReplicas");
            case "Deployment" -> counts(owner, replicas, "replicas", "updatedReplicas", "availableReplicas");
            case "StatefulSet" ->
                controls(owner, pods, replicas) && counts(owner, replicas, "readyReplicas", "updatedReplicas");
            case "DaemonSet" -> {
                int nodes = server.list(Kind.NODE).size();
                yield controls(owner, pods, nodes) && counts(owner, nodes, "numberReady", "updatedNumberScheduled");
            }
            case "Job" ->
                controls(owner, pods, 0)
                        && (owner.conditions().isTrue("Complete")
                                || owner.conditions().isTrue("Failed"));
            case "Service" ->
                endpointsOf(owner, server)
                        == pods.stream()
                                .filter(pod -> owner.selector().matches(pod.labels()))
                                .count();
            case "ResourceQuota" ->
                owner.status().object("used").string("pods", "").equals(Integer.toString(pods.size()));
            default -> true;
        };
    }

    private static boolean controls(Unstructured owner, List<Pod> pods, int wanted) {
        List<Pod> own = pods.stream().filter(pod -> isControlledBy(owner, pod)).toList();
        return own.size() == wanted && own.stream().allMatch(Pod::isReady);
    }

    private static boolean isControlledBy(Unstructured owner, ApiObject object) {
        Owner controller = object.meta().controller();
        return controller != null && controller.uid().equals(owner.uid());
    }

    private static boolean counts(Unstructured owner, int wanted, String... fields) {
        return List.of(fields).stream().allMatch(field -> owner.status().integer(field, 0) == wanted);
    }

    private static int endpointsOf(Unstructured service, ApiServer server) {
        return server.list(Kind.ENDPOINT_SLICE).stream()
                .filter(slice -> isControlledBy(service, slice))
                .mapToInt(slice -> slice.body().list("endpoints").size())
                .sum();
    }
}
