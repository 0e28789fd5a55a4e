package io.towtank.core.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pod's spec without its {@code nodeName}, compiled once and shared by the pods that have the same. */
public final class PodSpec {
    /** From this priority up a pod is system-critical. */
    public static final int CRITICAL_PRIORITY = 2_000_000_000;

    public enum RestartPolicy {
        ALWAYS("Always"),
        ON_FAILURE("OnFailure"),
        NEVER("Never");

        private final String text;

        RestartPolicy(String text) {
            this.text = text;
        }

        /** The {@code restartPolicy} of a pod's spec or of a container. */
        public static RestartPolicy of(Fields fields) {
            return Enums.constant(RestartPolicy.class, fields, "restartPolicy", ALWAYS);
        }

        @Override
        public String toString() {
            return text;
        }
    }

    private final Fields fields;
    private final List<Container> initContainers;
    private final List<Container> containers;
    private final List<Container> allContainers;
    private final Resources requests;
    private final QosClass qosClass;
    private final List<HostPort> hostPorts;
    private final List<Toleration> tolerations;
    private final NodeAffinity nodeAffinity;
    private final PodAffinity podAffinity;
    private final PodAffinity podAntiAffinity;
    private final List<SpreadConstraint> spreadConstraints;
    private final List<Fields> volumes;
    private final List<String> schedulingGates;
    private final RestartPolicy restartPolicy;
    private final String schedulerName;
    private final int priority;
    private final long gracePeriodSeconds;
    private final PodSpec common;

    private PodSpec(Fields spec) {
        this(spec, null);
    }

    /** The base, if there is one, is the same spec but for its {@code affinity}, {@code hostname} or {@code volumes}. */
    private PodSpec(Fields spec, @Nullable PodSpec base) {
        fields = spec;
        common = base == null ? this : base.common;
        if (base == null) {
            initContainers = spec.objects("initContainers", Container::init);
            containers = spec.objects("containers", Container::main);
            List<Container> all = new ArrayList<>(initContainers);
            all.addAll(containers);
            allContainers = List.copyOf(all);
            requests = Resources.of(total("requests")).with(Resources.PODS, 1);
            qosClass = QosClass.of(requirements(spec, allContainers));
            hostPorts = hostPorts(allContainers);
            tolerations = spec.objects("tolerations", Toleration::new);
            spreadConstraints = spec.objects("topologySpreadConstraints", SpreadConstraint::of);
            schedulingGates = spec.objects("schedulingGates", gate -> gate.string("name", ""));
            restartPolicy = RestartPolicy.of(spec);
        } else {
            initContainers = base.initContainers;
            containers = base.containers;
            allContainers = base.allContainers;
            requests = base.requests;
            qosClass = base.qosClass;
            hostPorts = base.hostPorts;
            tolerations = base.tolerations;
            spreadConstraints = base.spreadConstraints;
            schedulingGates = base.schedulingGates;
            restartPolicy = base.restartPolicy;
        }
        if (base != null && spec.object("affinity").equals(base.fields.object("affinity"))) {
            nodeAffinity = base.nodeAffinity;
            podAffinity = base.podAffinity;
            podAntiAffinity = base.podAntiAffinity;
        } else {
            Labels nodeSelector = spec.object("nodeSelector", Labels::of);
            nodeAffinity =
                    spec.object("affinity", a -> a.object("nodeAffinity", n -> NodeAffinity.of(nodeSelector, n)));
            podAffinity = spec.object("affinity", affinity -> affinity.object("podAffinity", PodAffinity::of));
            podAntiAffinity = spec.object("affinity", affinity -> affinity.object("podAntiAffinity", PodAffinity::of));
        }
        volumes = spec.objects("volumes");
        schedulerName = spec.string("schedulerName", "default-scheduler");
        priority = spec.integer("priority", 0);
        gracePeriodSeconds = spec.number("terminationGracePeriodSeconds", 30);
    }

    /** Compiles a spec, or gives what was compiled from it before. It adds no defaults of admission. */
    public static PodSpec of(Fields spec) {
        return spec.decoded(PodSpec.class, PodSpec::new);
    }

    /** This spec, which must have no affinity, with one. The pods of a DaemonSet differ in nothing else. */
    public PodSpec withAffinity(Fields affinity) {
        return fields.with("affinity", affinity).decoded(PodSpec.class, spec -> new PodSpec(spec, this));
    }

    /** This spec with a host name, and volumes that name other claims. So differ a StatefulSet's or Indexed Job's pods. */
    public PodSpec withIdentity(String hostname, List<Fields> ownVolumes) {
        return fields.with("hostname", hostname)
                .withUnlessZero("volumes", ownVolumes)
                .decoded(PodSpec.class, spec -> new PodSpec(spec, this));
    }

    /**
     * The spec from which {@link #withAffinity} and {@link #withIdentity} made this one, or else this one. Its affinity,
     * host name and claim names need not be the pod's.
     */
    public PodSpec common() {
        return common;
    }

    public Fields fields() {
        return fields;
    }

    /** Sidecars too, in their order of starting. */
    public List<Container> initContainers() {
        return initContainers;
    }

    /** The main containers, without init containers and sidecars. */
    public List<Container> containers() {
        return containers;
    }

    public List<Container> allContainers() {
        return allContainers;
    }

    /** What the pod takes of a node, with its overhead and one of the resource {@code pods}. */
    public Resources requests() {
        return requests;
    }

    /** The pod's exact {@code "requests"} or {@code "limits"}: a pod-level amount replaces that of the containers. */
    public Map<String, Quantity> total(String side) {
        Map<String, Quantity> total = containersTotal(side);
        total.putAll(Resources.quantities(fields, side));
        Resources.quantities(fields.object("overhead")).forEach((name, amount) -> {
            // Overhead raises a limit, but makes none.
            if (side.equals("requests") || total.containsKey(name)) {
                total.merge(name, amount, Quantity::plus);
            }
        });
        return total;
    }

    /**
     * The most that the containers need at any one time, in a new map: the main containers with all sidecars, or an
     * init container with the sidecars before it.
     */
    public Map<String, Quantity> containersTotal(Function<Container, Map<String, Quantity>> need) {
        Map<String, Quantity> running = new TreeMap<>();
        Map<String, Quantity> peak = new TreeMap<>();
        for (Container container : allContainers) {
            need.apply(container).forEach((name, amount) -> {
                Quantity sum = running.getOrDefault(name, Quantity.ZERO).plus(amount);
                peak.merge(name, sum, Quantity::max);
                if (container.role() != Container.Role.INIT) {
                    running.put(name, sum);
                }
            });
        }
        return peak;
    }

    /** The containers' total of {@code "requests"} or of {@code "limits"}. */
    public Map<String, Quantity> containersTotal(String side) {
        return containersTotal(container -> Resources.quantities(container.fields(), side));
    }

    /**
     * The request of which a HorizontalPodAutoscaler's utilization is a share.
     *
     * @param container empty for the whole pod
     */
    public long utilizationBase(String resource, String container) {
        if (container.isEmpty() && hasPodLevelRequests()) {
            return requests().get(resource);
        }
        long sum = 0;
        for (Container each : allContainers()) {
            sum += each.isMeasuredAs(container) ? each.requests().get(resource) : 0;
        }
        return sum;
    }

    public boolean hasPodLevelRequests() {
        return !fields.object("resources").object("requests").isEmpty();
    }

    public QosClass qosClass() {
        return qosClass;
    }

    /** Returns the host ports of the main containers and the sidecars. */
    public List<HostPort> hostPorts() {
        return hostPorts;
    }

    /** For a stored pod, this includes the tolerations that admission added. */
    public List<Toleration> tolerations() {
        return tolerations;
    }

    /** Whether the pod tolerates every taint of the node that has the effect NoSchedule or NoExecute. */
    public boolean toleratesHardTaintsOf(Node node) {
        return Taint.firstUntolerated(node.taints(), tolerations, false) == null;
    }

    public NodeAffinity nodeAffinity() {
        return nodeAffinity;
    }

    public PodAffinity podAffinity() {
        return podAffinity;
    }

    public PodAffinity podAntiAffinity() {
        return podAntiAffinity;
    }

    /** Its own {@code topologySpreadConstraints}, without the scheduler's defaults. */
    public List<SpreadConstraint> spreadConstraints() {
        return spreadConstraints;
    }

    public List<Fields> volumes() {
        return volumes;
    }

    /** Their names. The scheduler leaves the pod alone until there are none. */
    public List<String> schedulingGates() {
        return schedulingGates;
    }

    public RestartPolicy restartPolicy() {
        return restartPolicy;
    }

    public String schedulerName() {
        return schedulerName;
    }

    public int priority() {
        return priority;
    }

    public long gracePeriodSeconds() {
        return gracePeriodSeconds;
    }

    private static List<Fields> requirements(Fields spec, List<Container> containers) {
        Fields own = spec.object("resources");
        if (!own.object("requests").isEmpty() || !own.object("limits").isEmpty()) {
            return List.of(own);
        }
        List<Fields> all = new ArrayList<>();
        containers.forEach(container -> all.add(container.fields().object("resources")));
        return all;
    }

    private static List<HostPort> hostPorts(List<Container> containers) {
        List<HostPort> ports = new ArrayList<>();
        for (Container container : containers) {
            if (container.role() != Container.Role.INIT) {
                ports.addAll(container.fields().objects("ports", HostPort::of));
            }
        }
        ports.removeIf(port -> port.port() <= 0);
        return List.copyOf(ports);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PodSpec that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }
}
