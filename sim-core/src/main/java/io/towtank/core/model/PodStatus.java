package io.towtank.core.model;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod's status. A text that is not set is empty. */
public final class PodStatus {
    static final PodStatus PENDING = new PodStatus();

    private static final List<String> COMPILED = List.of(
            "phase",
            "reason",
            "message",
            "conditions",
            "startTime",
            "nominatedNodeName",
            "initContainerStatuses",
            "containerStatuses");

    // Set only on a fresh copy, before anyone else sees it.
    private Phase phase = Phase.PENDING;
    private String reason = "";
    private String message = "";
    private Conditions conditions = Conditions.NONE;
    private boolean ready;
    private long startTime = Times.NEVER;
    private String nominatedNodeName = "";
    private List<ContainerStatus> initContainers = List.of();
    private List<ContainerStatus> containers = List.of();
    private Fields other = Fields.EMPTY;

    private PodStatus() {}

    static PodStatus of(Fields fields) {
        return fields.isEmpty() ? PENDING : fields.decoded(PodStatus.class, PodStatus::decode);
    }

    private static PodStatus decode(Fields fields) {
        PodStatus status = new PodStatus();
        status.phase = Enums.constant(Phase.class, fields, "phase", Phase.PENDING);
        status.reason = fields.string("reason", "");
        status.message = fields.string("message", "");
        status.setConditions(Conditions.of(fields));
        status.startTime = Times.truncate(fields.time("startTime"));
        status.nominatedNodeName = fields.string("nominatedNodeName", "");
        status.initContainers = fields.objects("initContainerStatuses", ContainerStatus::of);
        status.containers = fields.objects("containerStatuses", ContainerStatus::of);
        // The class follows from the spec, and is added whenever the pod is written out.
        status.other = fields.without("qosClass").without(COMPILED);
        return status;
    }

    public Phase phase() {
        return phase;
    }

    /** Why the pod as a whole has failed, as in {@code Evicted} or {@code OutOfpods}. */
    public String reason() {
        return reason;
    }

    public String message() {
        return message;
    }

    public Conditions conditions() {
        return conditions;
    }

    boolean isReady() {
        return ready;
    }

    private void setConditions(Conditions value) {
        conditions = value;
        ready = value.isTrue(Condition.READY);
    }

    /** When the kubelet took the pod, or {@link Times#NEVER}. */
    public long startTime() {
        return startTime;
    }

    /** The node on which the pod has preempted others, and waits for room. */
    public String nominatedNodeName() {
        return nominatedNodeName;
    }

    /** Its {@code initContainerStatuses}, which include the sidecars'. */
    public List<ContainerStatus> initContainers() {
        return initContainers;
    }

    public List<ContainerStatus> containers() {
        return containers;
    }

    /** The init containers and sidecars, and then the others. */
    public List<ContainerStatus> allContainers() {
        return initContainers().isEmpty()
                ? containers()
                : Stream.concat(initContainers().stream(), containers().stream())
                        .toList();
    }

    /** The fields that have no accessor here, such as {@code podIP}. */
    public Fields other() {
        return other;
    }

    public PodStatus withPhase(Phase value) {
        PodStatus copy = copy();
        copy.phase = value;
        return copy;
    }

    public PodStatus withReason(String newReason, String newMessage) {
        PodStatus copy = copy();
        copy.reason = newReason;
        copy.message = newMessage;
        return copy;
    }

    public PodStatus withConditions(Conditions value) {
        PodStatus copy = copy();
        copy.setConditions(value);
        return copy;
    }

    public PodStatus withCondition(Condition condition) {
        return withConditions(conditions.with(condition));
    }

    public PodStatus withStartTime(long value) {
        PodStatus copy = copy();
        copy.startTime = Times.truncate(value);
        return copy;
    }

    /** A copy that is nominated to that node, or with an empty name to none. */
    public PodStatus withNominatedNodeName(String value) {
        PodStatus copy = copy();
        copy.nominatedNodeName = value;
        return copy;
    }

    /** A copy with other statuses of the init containers and of the main ones. */
    public PodStatus withContainers(List<ContainerStatus> init, List<ContainerStatus> main) {
        PodStatus copy = copy();
        copy.initContainers = List.copyOf(init);
        copy.containers = List.copyOf(main);
        return copy;
    }

    public PodStatus withOther(Fields value) {
        PodStatus copy = copy();
        copy.other = value;
        return copy;
    }

    public Fields toFields() {
        return Fields.builder()
                .put("phase", phase.toString())
                .putUnlessZero("reason", reason)
                .putUnlessZero("message", message)
                .putAll(conditions.into(Fields.EMPTY))
                .putTime("startTime", startTime)
                .putUnlessZero("nominatedNodeName", nominatedNodeName)
                .putUnlessZero("initContainerStatuses", written(initContainers))
                .putUnlessZero("containerStatuses", written(containers))
                .putAll(other)
                .build();
    }

    private static List<Fields> written(List<ContainerStatus> statuses) {
        List<Fields> all = new ArrayList<>(statuses.size());
        statuses.forEach(status -> all.add(status.toFields()));
        return all;
    }

    private PodStatus copy() {
        PodStatus copy = new PodStatus();
        copy.phase = phase;
        copy.reason = reason;
        copy.message = message;
        copy.conditions = conditions;
        copy.ready = ready;
        copy.startTime = startTime;
        copy.nominatedNodeName = nominatedNodeName;
        copy.initContainers = initContainers;
        copy.containers = containers;
        copy.other = other;
        return copy;
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return this == object
                || (object instanceof PodStatus that
                        && phase == that.phase
                        && startTime == that.startTime
                        && reason.equals(that.reason)
                        && message.equals(that.message)
                        && nominatedNodeName.equals(that.nominatedNodeName)
                        && conditions.all().equals(that.conditions.all())
                        && containers.equals(that.containers)
                        && initContainers.equals(that.initContainers)
                        && other.equals(that.other));
    }

    /** The same in every JVM. */
    @Override
    public int hashCode() {
        int hash = (phase.toString().hashCode() * 31 + reason.hashCode()) * 31 + nominatedNodeName.hashCode();
        for (int i = 0; i < conditions.all().size(); i++) {
            Condition condition = conditions.all().get(i);
            hash = (hash * 31 + condition.type().hashCode()) * 31
                    + condition.status().hashCode();
        }
        for (int i = 0; i < containers.size(); i++) {
            hash = hash * 31 + hashOf(containers.get(i));
        }
        for (int i = 0; i < initContainers.size(); i++) {
            hash = hash * 31 + hashOf(initContainers.get(i));
        }
        return hash;
    }

    /** The digest uses this hash, so it must cover the container's state. */
    private static int hashOf(ContainerStatus container) {
        ContainerState last =
                container.state() instanceof ContainerState.Waiting ? container.lastState() : container.state();
        int exit = last instanceof ContainerState.Terminated end ? end.exitCode() + 1 : 0;
        return (container.restartCount() * 257 + exit) * 2 + (container.ready() ? 1 : 0);
    }
}
