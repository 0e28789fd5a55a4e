package io.towtank.core.gaps;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Gangs;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import io.towtank.core.scheduler.EnabledPlugins;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The well-known add-ons that scale, hold back, refuse or make room for the pods of others. */
public final class AddOns {
    public static final Gap KEDA = new Gap(
            "keda",
            "A ScaledJob; or a ScaledObject that is invalid, has a trigger without a signal, `scalingModifiers` or `useCachedMetrics`, or whose component is off; or the autoscaler of a ScaledObject that is missing.");
    static final Gap VERTICAL_AUTOSCALER =
            new Gap("vertical-autoscaler", "A VerticalPodAutoscaler whose `updateMode` is not `Off`.");
    static final Gap PROGRESSIVE_DELIVERY = new Gap("progressive-delivery", "A Canary of Flagger.");
    public static final Gap KARPENTER = new Gap(
            "karpenter",
            "A version before `karpenter.sh/v1`, or the component is off; `replicas`, a limit on nodes, `Balanced`, reserved capacity or a duration in `do-not-disrupt`; the gates `NodeRepair`, `NodeOverlay` and `StaticCapacity`; a provider's label that no instance type has; a startup taint that no DaemonSet tolerates; a change of a node class's subnets.");
    static final Gap CAPACITY_REQUEST = new Gap("capacity-request", "A ProvisioningRequest or CapacityBuffer.");
    static final Gap KUEUE = new Gap("kueue", "A workload names a queue of Kueue.");
    static final Gap POD_GROUP = new Gap(
            "pod-group",
            "Pods belong to a gang that no profile with `Coscheduling` schedules, or a dump lacks their PodGroup.");
    static final Gap POLICY_ENGINE = Gap.hindrance(
            "policy-engine", "A policy of Kyverno or Gatekeeper refuses or changes pods or their workloads.");

    static final Gap CHAOS = Gap.hindrance("chaos", "An experiment of Chaos Mesh or Litmus.");

    private static final String QUEUE = "kueue.x-k8s.io/queue-name";
    private static final List<String> GROUP_NAMES = List.of(
            "pod-group.scheduling.sigs.k8s.io",
            "pod-group.scheduling.sigs.k8s.io/name",
            "scheduling.k8s.io/group-name",
            "scheduling.volcano.sh/group-name");
    private static final List<String> POD_MAKERS =
            List.of("*", "Pod", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob");

    private final ApiServer server;
    private final ActorContext reporter;

    AddOns(ApiServer server, ActorContext reporter) {
        this.server = server;
        this.reporter = reporter;
    }

    /** Tells whether the object belongs to one of these add-ons, and so is no unknown custom resource. */
    boolean inResource(Unstructured object) {
        try {
            return isKnown(object);
        } catch (BadInputException malformed) {
            reporter.report(Operators.OPERATOR.about(object.key(), "it cannot be read: " + malformed.getMessage()));
            return true;
        }
    }

    private boolean isKnown(Unstructured object) {
        Key<?> key = object.key();
        String group = object.kind().group();
        switch (object.kind().name() + "." + group) {
            case "ScaledObject.keda.sh" ->
                onTarget(KEDA.about(key, "the component keda is off, so it scales nothing"), object, "scaleTargetRef");
            case "ScaledJob.keda.sh" ->
                reporter.report(KEDA.about(key, "ScaledJobs are not simulated, so it starts no Job"));
            case "VerticalPodAutoscaler.autoscaling.k8s.io" -> {
                if (!object.spec()
                        .object("updatePolicy")
                        .string("updateMode", "")
                        .equals("Off")) {
                    String text = "it is not simulated, so it changes no request and evicts no pod";
                    onTarget(VERTICAL_AUTOSCALER.about(key, text), object, "targetRef");
                }
            }
            case "Canary.flagger.app" -> {
                String text = "Flagger is not simulated, so it makes no primary and scales no canary";
                onTarget(PROGRESSIVE_DELIVERY.about(key, text), object, "targetRef");
            }
            case "NodePool.karpenter.sh" ->
                onAll(KARPENTER, key, "the component karpenter is off, so it adds and removes no node");
            case "Provisioner.karpenter.sh" ->
                onAll(KARPENTER, key, "only karpenter.sh/v1 is modelled, so it adds and removes no node");
            case "ProvisioningRequest.autoscaling.x-k8s.io", "CapacityBuffer.autoscaling.x-k8s.io" ->
                onAll(CAPACITY_REQUEST, key, "it is not simulated, so it adds no node");
            default -> {
                if (group.equals("chaos-mesh.org") || object.kind().name().equals("ChaosEngine")) {
                    onAll(CHAOS, key, "the experiment is not simulated, so it harms no pod or node");
                    return true;
                }
                if (governsPods(object)) {
                    onAll(POLICY_ENGINE, key, "its policy engine is not simulated, so it refuses and changes no pod");
                }
                return group.equals("karpenter.sh")
                        || group.equals("kueue.x-k8s.io")
                        || group.endsWith("kyverno.io")
                        || group.endsWith("gatekeeper.sh")
                        || object.kind().name().equals("PodGroup");
            }
        }
        return true;
    }

    private void onAll(Gap gap, Key<?> key, String text) {
        reporter.report(gap.about(key, text).affectingAll());
    }

    private void onTarget(Diagnostic gap, Unstructured object, String field) {
        Fields target = object.spec().object(field);
        Key<?> key = server.kind(target.string("apiVersion", "apps/v1"), target.string("kind", "Deployment"))
                .key(object.namespace(), target.string("name", ""));
        reporter.report(gap.affecting(List.of(key)));
    }

    /** A policy that only audits, or is about other kinds, changes no pod. */
    private static boolean governsPods(Unstructured policy) {
        String group = policy.kind().group();
        if (group.equals("constraints.gatekeeper.sh") || group.equals("mutations.gatekeeper.sh")) {
            Fields match = policy.spec().object("match");
            return !List.of("warn", "dryrun").contains(policy.spec().string("enforcementAction", "deny"))
                    && (!match.has("kinds") || namesPodMaker(match));
        }
        if (group.equals("policies.kyverno.io")) {
            return matchesPods(policy.spec().object("matchConstraints").objects("resourceRules"))
                    && (policy.spec().has("mutations")
                            || policy.spec().strings("validationActions").contains("Deny"));
        }
        return group.equals("kyverno.io")
                && policy.spec().objects("rules").stream()
                        .anyMatch(rule -> namesPodMaker(rule.get("match"))
                                && (rule.has("mutate") || isEnforced(policy.spec(), rule.object("validate"))));
    }

    private static boolean matchesPods(List<Fields> rules) {
        return rules.stream()
                .flatMap(rule -> rule.strings("resources").stream())
                .map(resource -> resource.split("/", -1)[0])
                .anyMatch(plural -> plural.equals("*")
                        || plural.equals(Kind.POD.plural())
                        || WorkloadTemplate.KINDS.stream()
                                .anyMatch(kind -> kind.plural().equals(plural)));
    }

    private static boolean isEnforced(Fields policy, Fields validation) {
        return validation
                .string("failureAction", policy.string("validationFailureAction", "Audit"))
                .toLowerCase(Locale.ROOT)
                .equals("enforce");
    }

    private static boolean namesPodMaker(@Nullable Object match) {
        if (match instanceof Fields fields) {
            return fields.keys().stream().anyMatch(key -> !key.equals("apiGroups") && namesPodMaker(fields.get(key)));
        }
        return match instanceof List<?> list
                ? list.stream().anyMatch(AddOns::namesPodMaker)
                : match instanceof String kind && POD_MAKERS.contains(kind.substring(kind.lastIndexOf('/') + 1));
    }

    void inTemplate(WorkloadTemplate template) {
        Key<?> key = template.workload().key();
        String queue = template.workload().labels().has(QUEUE)
                ? template.workload().labels().get(QUEUE)
                : template.labels().get(QUEUE);
        if (queue != null) {
            reporter.report(KUEUE.about(key, "Kueue is not simulated, so the queue " + queue + " has no say in it"));
        }
        boolean grouped =
                template.spec().has("schedulingGroup") || template.spec().has("workloadRef");
        for (int i = 0; i < GROUP_NAMES.size(); i++) {
            String name = GROUP_NAMES.get(i);
            grouped |= template.labels().has(name) || template.annotations().has(name);
        }
        String scheduler = template.spec().string("schedulerName", "default-scheduler");
        if (grouped) {
            reporter.report(POD_GROUP.about(
                    key, "only the gangs of Coscheduling are modelled, so its pods are placed one by one"));
        } else if (template.labels().has(Gangs.LABEL)
                && !reporter.service(EnabledPlugins.class).has(scheduler, "Coscheduling")) {
            reporter.report(POD_GROUP.about(
                    key,
                    "the pods of its PodGroup are placed one by one; give the KubeSchedulerConfiguration whose profile "
                            + scheduler + " enables Coscheduling"));
        }
    }

    /** Looks at a pod that comes with a node. */
    void inBoundPod(Pod pod) {
        Key<Unstructured> group = Gangs.of(pod);
        if (group != null && !pod.isFinished() && server.get(group) == null) {
            reporter.report(POD_GROUP
                    .about(pod.key(), "the input lacks its PodGroup " + group.name())
                    .unless(() -> server.get(group) != null));
        }
    }
}
