package io.towtank.core.api.admission;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a Service its node ports, keeps them through updates, and refuses those that cannot be had. */
public final class NodePortAllocator implements AdmissionPlugin {
    private static final String NODE_PORT = "nodePort";
    private static final String HEALTH_CHECK = "healthCheckNodePort";
    private static final String ALLOCATE = "allocateLoadBalancerNodePorts";
    private static final int FIRST = 30_000;
    private static final int COUNT = 2768;
    /** The lowest ports are left to those who name their port, until no other is free. */
    private static final int STATIC_BAND = 86;

    @Override
    public ApiObject mutate(ApiObject object, Request request) {
        return object instanceof Unstructured service && object.kind().equals(Kind.SERVICE)
                ? allocated(service, (Unstructured) request.before(), request.server())
                : object;
    }

    @Override
    public void validate(ApiObject object, Request request) {
        if (!(object instanceof Unstructured service) || !object.kind().equals(Kind.SERVICE) || request.snapshot()) {
            return;
        }
        Set<Long> held = request.before() instanceof Unstructured before ? portsOf(before.spec()) : Set.of();
        if (held.containsAll(portsOf(service.spec()))) {
            return;
        }
        Set<Long> taken = takenByOthers(service, request.server());
        List<Fields> ports = service.spec().objects("ports");
        for (int i = 0; i < ports.size(); i++) {
            String path = "spec.ports[" + i + "].nodePort";
            long port = ports.get(i).number(NODE_PORT, 0);
            if (port != 0 && !held.contains(port)) {
                if (service.spec().string("type", "").equals("ClusterIP")) {
                    throw Validation.forbidden(path, "may not be used when `type` is 'ClusterIP'");
                }
                checkFree(path, port, taken);
            }
        }
        long healthCheck = service.spec().number(HEALTH_CHECK, 0);
        if (healthCheck != 0 && !held.contains(healthCheck)) {
            checkFree("spec." + HEALTH_CHECK, healthCheck, taken);
        }
    }

    public static Unstructured allocated(Unstructured service, @Nullable Unstructured before, ApiServer server) {
        Fields old = before == null ? Fields.EMPTY : before.spec();
        Fields spec =
                isBalanced(old) && !isBalanced(service.spec()) ? service.spec().without(ALLOCATE) : service.spec();
        if (!hasNodePorts(spec)) {
            return hasNodePorts(old) && portsOf(old).containsAll(portsOf(spec))
                    ? service.withSpec(released(spec))
                    : service;
        }
        Set<Long> named = portsOf(spec);
        Set<Long> taken = takenByOthers(service, server);
        taken.addAll(named);
        taken.addAll(portsOf(old));
        boolean allocates = spec.string("type", "").equals("NodePort") || spec.bool(ALLOCATE, true);
        List<Fields> ports = new ArrayList<>();
        for (Fields port : spec.objects("ports")) {
            long number = port.number(NODE_PORT, 0);
            if (number == 0) {
                long kept = nodePortOfLike(old.objects("ports"), port, "name");
                // One port under two protocols has one node port.
                number =
                        kept != 0 && !named.contains(kept) ? kept : allocates ? nodePortOfLike(ports, port, "port") : 0;
            }
            ports.add(port.withUnlessZero(NODE_PORT, number == 0 && allocates ? take(service, taken) : number));
        }
        long healthCheck =
                spec.number(HEALTH_CHECK, 0) != 0 ? spec.number(HEALTH_CHECK, 0) : old.number(HEALTH_CHECK, 0);
        boolean checked =
                isBalanced(spec) && spec.string("externalTrafficPolicy", "").equals("Local");
        return service.withSpec(spec.withUnlessZero("ports", ports)
                .withUnlessZero(HEALTH_CHECK, !checked ? 0 : healthCheck != 0 ? healthCheck : take(service, taken)));
    }

    private static boolean hasNodePorts(Fields spec) {
        return List.of("NodePort", "LoadBalancer").contains(spec.string("type", ""));
    }

    private static boolean isBalanced(Fields spec) {
        return spec.string("type", "").equals("LoadBalancer");
    }

    private static Fields released(Fields spec) {
        Object policy = spec.list("externalIPs").isEmpty() ? null : spec.get("externalTrafficPolicy");
        return spec.without(HEALTH_CHECK)
                .with("externalTrafficPolicy", policy)
                .withUnlessZero(
                        "ports",
                        spec.objects("ports").stream()
                                .map(port -> port.without(NODE_PORT))
                                .toList());
    }

    private static long nodePortOfLike(List<Fields> ports, Fields port, String key) {
        return ports.stream()
                .filter(other -> Objects.equals(other.get(key), port.get(key)))
                .mapToLong(other -> other.number(NODE_PORT, 0))
                .findFirst()
                .orElse(0);
    }

    /** Upstream starts its search at a random port. The name does as well, and a dry run then gets the same port. */
    private static long take(Unstructured service, Set<Long> taken) {
        int dynamic = COUNT - STATIC_BAND;
        int start = Math.floorMod((service.namespace() + "/" + service.name()).hashCode(), dynamic);
        for (int i = 0; i < COUNT; i++) {
            long port = FIRST + (long) (i < dynamic ? STATIC_BAND + (start + i) % dynamic : i - dynamic);
            if (taken.add(port)) {
                return port;
            }
        }
        throw new ApiException(
                500, "InternalError", "Internal error occurred: failed to allocate a nodePort: range is full");
    }

    private static void checkFree(String path, long port, Set<Long> taken) {
        // A cluster that has a port outside the default range was given a range of its own.
        if (isOutOfRange(port) && taken.stream().noneMatch(NodePortAllocator::isOutOfRange)) {
            throw Validation.invalid(
                    path, port, "provided port is not in the valid range. The range of valid ports is 30000-32767");
        } else if (taken.contains(port)) {
            throw Validation.invalid(path, port, "provided port is already allocated");
        }
    }

    private static boolean isOutOfRange(long port) {
        return port < FIRST || port >= FIRST + COUNT;
    }

    private static Set<Long> takenByOthers(Unstructured service, ApiServer server) {
        Set<Long> taken = new HashSet<>();
        for (Unstructured other : server.list(Kind.SERVICE)) {
            if (!other.key().equals(service.key())) {
                taken.addAll(portsOf(other.spec()));
            }
        }
        return taken;
    }

    private static Set<Long> portsOf(Fields spec) {
        Set<Long> ports = new HashSet<>();
        spec.objects("ports").forEach(port -> ports.add(port.number(NODE_PORT, 0)));
        ports.add(spec.number(HEALTH_CHECK, 0));
        ports.remove(0L);
        return ports;
    }
}
