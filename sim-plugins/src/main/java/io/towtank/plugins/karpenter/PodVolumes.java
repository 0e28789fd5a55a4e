package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.shared.Volumes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the volumes of a pod ask of its node. */
final class PodVolumes {
    /** A volume that counts against a node's limit for its driver. */
    record Attachment(String driver, Key<Unstructured> claim) {}

    private final View<Unstructured> claims;
    private final View<Unstructured> volumes;
    private final View<Unstructured> classes;
    private final View<Unstructured> csiNodes;

    PodVolumes(ActorContext context, Runnable onChange) {
        claims = context.view(Kind.PERSISTENT_VOLUME_CLAIM);
        volumes = context.view(Kind.PERSISTENT_VOLUME);
        classes = context.view(Kind.STORAGE_CLASS);
        csiNodes = context.view(Kind.CSI_NODE);
        List.of(claims, volumes, classes, csiNodes).forEach(view -> view.onChange((before, after) -> onChange.run()));
    }

    /** Why no new node would help the pod, or {@code null}. */
    @Nullable
    String problem(Pod pod) {
        for (String name : pod.claimNames()) {
            Unstructured claim = claims.get(Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), name));
            String problem = claim == null ? "persistentvolumeclaim not found" : problem(claim);
            if (problem != null) {
                return problem + " (PersistentVolumeClaim=" + pod.namespace() + "/" + name + ")";
            }
        }
        return null;
    }

    private @Nullable String problem(Unstructured claim) {
        if (claim.isTerminating()) {
            return "persistentvolumeclaim is being deleted";
        }
        if (Volumes.volumeOf(claim) != null) {
            // A dump may show a bound claim without its volume.
            return Volumes.phase(claim).equals("Lost")
                    ? "persistentvolumeclaim bound to non-existent persistentvolume"
                    : null;
        }
        if (StorageClasses.nameOf(claim).isEmpty()) {
            return "unbound pvc must define a storage class";
        }
        return StorageClasses.waitsForConsumer(classOf(claim))
                ? null
                : "failed to validate pvc, pvc with immediate volume binding mode must be bound";
    }

    /** The first term of each volume's node affinity, or of its class's allowed topologies. */
    Requirements requirements(Pod pod) {
        Requirements all = Requirements.NONE;
        for (Unstructured claim : claimsOf(pod)) {
            Unstructured volume = volumeOf(claim);
            Unstructured storageClass = classOf(claim);
            if (volume != null) {
                all = all.and(ofVolume(volume.spec()));
            } else if (storageClass != null) {
                all = all.and(ofClass(storageClass.body()));
            }
        }
        return all;
    }

    private static Requirements ofVolume(Fields spec) {
        List<NodeSelector.Term> terms =
                NodeSelector.of(spec.object("nodeAffinity").object("required")).terms();
        Requirements first = terms.isEmpty()
                ? Requirements.NONE
                : Requirements.of(terms.get(0).labels());
        return spec.has("local") || spec.has("hostPath") ? first.with(Labels.HOSTNAME, null) : first;
    }

    private static Requirements ofClass(Fields storageClass) {
        return Requirements.of(storageClass.objects("allowedTopologies").stream()
                .limit(1)
                .flatMap(term -> term.objects("matchLabelExpressions").stream())
                .map(each -> new Requirement(each.string("key", ""), Requirement.Operator.IN, each.strings("values")))
                .toList());
    }

    List<Attachment> attachments(Pod pod) {
        List<Attachment> all = new ArrayList<>(0);
        for (Unstructured claim : claimsOf(pod)) {
            Unstructured volume = volumeOf(claim);
            Unstructured storageClass = classOf(claim);
            if (volume != null) {
                all.add(new Attachment(volume.spec().object("csi").string("driver", ""), claim.key()));
            } else if (storageClass != null) {
                all.add(new Attachment(storageClass.body().string("provisioner", ""), claim.key()));
            }
        }
        return all;
    }

    /** Whether the node's CSINode allows these volumes beside those of its pods. */
    boolean canAttach(StateNode node, List<Attachment> more) {
        Unstructured csiNode = csiNodes.get(Kind.CSI_NODE.key(node.name));
        if (csiNode == null) {
            return true;
        }
        Set<Attachment> all = new LinkedHashSet<>(more);
        node.pods().forEach(pod -> all.addAll(attachments(pod)));
        return csiNode.spec().objects("drivers").stream()
                .allMatch(driver -> all.stream()
                                .filter(volume -> volume.driver().equals(driver.get("name")))
                                .count()
                        <= driver.object("allocatable").number("count", Long.MAX_VALUE));
    }

    private List<Unstructured> claimsOf(Pod pod) {
        return pod.claimNames().isEmpty()
                ? List.of()
                : pod.claimNames().stream()
                        .flatMap(name ->
                                Stream.ofNullable(claims.get(Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), name))))
                        .toList();
    }

    private @Nullable Unstructured volumeOf(Unstructured claim) {
        Key<Unstructured> key = Volumes.volumeOf(claim);
        return key == null ? null : volumes.get(key);
    }

    private @Nullable Unstructured classOf(Unstructured claim) {
        return classes.get(Kind.STORAGE_CLASS.key(StorageClasses.nameOf(claim)));
    }
}
