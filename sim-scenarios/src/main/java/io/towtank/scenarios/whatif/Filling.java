package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Component;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.ListedGap;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Hands the cluster one copy of a pod after another, until one finds no node. */
final class Filling {
    private static final int MOST = 500_000;
    private static final String COPY = "towtank-copy-";
    private static final int FORBIDDEN = 403;
    /** Time enough for a volume to be provisioned. */
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    /** Time enough for the attach-detach controller to see a bound pod. */
    private static final Duration ATTACH_PATIENCE = Duration.ofSeconds(1);
    /** The copies have an owner, so that no ReplicaSet adopts them and then finds that it has too many. */
    private static final Kind<Unstructured> OWNER = Kind.namespaced("towtank/v1", "Capacity");

    private final Simulation cluster;
    private final ApiServer server;
    private final Specimen specimen;
    private final Map<String, Integer> byNode = new TreeMap<>();
    private int fits;
    /** The first copy that a kubelet refused or evicted, that was OOM-killed, or that ended in another way. */
    private @Nullable Pod ended;

    /** The Multi-Attach error of a copy that has a node, and can never start there. */
    private @Nullable String attachError;

    Filling(Simulation cluster, Specimen specimen) {
        this.cluster = cluster;
        this.server = cluster.server();
        this.specimen = specimen;
    }

    /** A component of custom kinds does nothing while there is no object of them. */
    private boolean mayMovePods(Component component) {
        return component.movesPods()
                && (component.kinds().isEmpty()
                        || component.kinds().stream()
                                .anyMatch(kind -> !server.list(kind).isEmpty()));
    }

    Capacity run(Fields head) {
        for (String mover : cluster.components(this::mayMovePods)) {
            if (cluster.isRunning(mover)) {
                cluster.stopComponent(mover);
                cluster.world().finding("held-still", "the " + mover + " is stopped while the pods are counted");
            }
        }
        // The scheduler's count does not depend on what the copies refer to.
        cluster.assume("missing-reference");
        cluster.applyDocuments(specimen.others());
        cluster.runFor(Baseline.STRIDE);
        Document workload = specimen.workload();
        Input metadata = workload.input().get("metadata");
        String namespace = metadata.get("namespace").string("default");
        String name = metadata.get("name").string(metadata.get("generateName").string("pod"));
        Key<?> key = server.kind(workload.apiVersion(), workload.kind()).key(namespace, name);
        String why = fill(key.namespace());
        // The kubelets may not have seen the last copies yet, for which a behaviour may be meant.
        cluster.runUntil(
                () -> cluster.service(Machines.class).unusedBehaviours().isEmpty(), Baseline.STRIDE);
        // The copies are not in the input, so their gaps are told of the workload.
        cluster.diagnostics().stream()
                .filter(Filling::isOfCopy)
                .forEach(gap -> cluster.world().report(gap.about(key).at(workload.position())));
        List<Diagnostic> told =
                cluster.diagnostics().stream().filter(each -> !isOfCopy(each)).toList();
        return new Capacity(
                head,
                Keys.qualified(key),
                fits,
                Collections.unmodifiableMap(byNode),
                why,
                Diagnostic.lines(told),
                ListedGap.onEverything(told));
    }

    private static boolean isOfCopy(Diagnostic diagnostic) {
        return diagnostic.isGap()
                && diagnostic
                        .object()
                        .filter(key -> key.kind().equals(OWNER) || key.name().startsWith(COPY))
                        .isPresent();
    }

    private String fill(String namespace) {
        Document document = specimen.pod(namespace, "copy", Fields.EMPTY);
        try {
            Unstructured owner = server.create(Unstructured.of(OWNER, Meta.named(namespace, "copies"), Fields.EMPTY));
            Fields reference = Fields.of("apiVersion", OWNER.apiVersion(), "kind", OWNER.name())
                    .with("name", owner.name())
                    .with("uid", owner.uid())
                    .with("controller", true);
            Pod model =
                    Kind.POD.decode(specimen.pod(namespace, "copy", reference).content());
            cluster.journal().subscribe(entry -> watchCopies(entry, owner.uid()));
            while (fits < MOST) {
                Key<Pod> key = server.create(model.withMeta(model.meta().withName(namespace, COPY + (fits + 1))))
                        .key();
                cluster.runUntil(() -> isDecided(key), PATIENCE);
                Pod pod = server.get(key);
                if (ended != null) {
                    return stopAt(ended);
                }
                if (pod == null || !pod.isBound()) {
                    return Reasons.unscheduled(Objects.requireNonNullElse(pod, model));
                }
                if (!byNode.containsKey(pod.nodeName())
                        && sharesClaim(pod)
                        && cluster.runUntil(() -> attachError != null, ATTACH_PATIENCE)) {
                    return Objects.requireNonNull(attachError);
                }
                fits++;
                byNode.merge(pod.nodeName(), 1, Integer::sum);
            }
            return "the count stops at its limit of " + MOST;
        } catch (ApiException refusal) {
            if (refusal.code() == FORBIDDEN) {
                return refusal.getMessage();
            }
            throw new BadInputException(document.locator().locate(refusal.field()), refusal.getMessage());
        } catch (BadInputException problem) {
            throw document.locate(problem);
        }
    }

    private static boolean sharesClaim(Pod pod) {
        return pod.spec().volumes().stream().anyMatch(volume -> volume.has("persistentVolumeClaim"));
    }

    private void watchCopies(Entry entry, String ownerUid) {
        if (entry instanceof Event event
                && event.reason().equals("FailedAttachVolume")
                && event.about().name().startsWith(COPY)) {
            attachError = event.message();
        }
        if (ended == null
                && entry instanceof Change change
                && change.object() instanceof Pod pod
                && (!pod.isActive() || isOomKilled(pod))) {
            Owner owner = pod.meta().controller();
            ended = owner != null && owner.uid().equals(ownerUid) ? pod : null;
        }
    }

    private static boolean isOomKilled(Pod pod) {
        return pod.status().allContainers().stream()
                .anyMatch(container -> container.state() instanceof ContainerState.Terminated end
                        && end.reason().equals("OOMKilled"));
    }

    /** Each copy that ends makes room for another, so to go on would count the same room again and again. */
    private String stopAt(Pod copy) {
        cluster.world()
                .finding(
                        "copy-ended",
                        "the count stopped when a copy ended, and includes that copy; others may end too");
        String message = copy.status().message().strip();
        return "a copy on " + copy.nodeName() + " is " + Columns.status(copy)
                + (message.isEmpty() ? "" : ": " + message);
    }

    /** A pod with volumes may fail at first and yet find a node. One that has preempted has found no free room. */
    private boolean isDecided(Key<Pod> key) {
        Pod pod = server.get(key);
        return pod == null
                || pod.isBound()
                || !pod.status().nominatedNodeName().isEmpty()
                || (pod.claimNames().isEmpty() && pod.status().conditions().get(Condition.POD_SCHEDULED) != null);
    }
}
