package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.Latencies;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.shared.Volumes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the driver of every StorageClass. It knows no driver, so it takes a volume to live in one zone, as a
 * cloud's disks do, unless the claim asks for {@code ReadWriteMany} or the driver's name says that it is local.
 */
final class Provisioner {
    private static final int MOST_AFFINITIES_KEPT = 1024;
    private static final Gap REACH =
            new Gap("volume-reach", "A class looks like a network file system or a disk in several zones.");

    // Signs that the guess of one zone is wrong: a driver of network file systems, or a disk that is mirrored.
    private static final Pattern NETWORKED = Pattern.compile("\\b(efs|nfs|smb|file|filestore|ceph|cephfs|longhorn)\\b");
    private static final Pattern REPLICATED = Pattern.compile("^regional-pd$|_ZRS$|-high-availability$");

    private static final Pattern ORDINAL = Pattern.compile("\\d{1,9}");

    private final ActorContext context;
    private final EventRecorder events;
    private final Set<String> underWay = new HashSet<>();
    /** The volumes of one zone share their affinity. It is bounded, since a place can be a single node. */
    private final Map<Labels, Fields> affinities = new HashMap<>();

    /** Whether a class gives a sign that its volumes reach several zones. */
    private record Reach(boolean spansZones) {
        static Reach of(Fields storageClass) {
            Fields parameters = storageClass.object("parameters");
            return new Reach(NETWORKED
                            .matcher(storageClass.string("provisioner", ""))
                            .find()
                    || parameters.keys().stream()
                            .anyMatch(key -> REPLICATED
                                    .matcher(String.valueOf(parameters.get(key)))
                                    .find()));
        }
    }

    Provisioner(ActorContext context, EventRecorder events) {
        this.context = context;
        this.events = events;
    }

    void provision(Unstructured claim, Unstructured storageClass) {
        if (!underWay.add(claim.uid())) {
            return;
        }
        String driver = storageClass.body().string("provisioner", "");
        events.normal(
                claim.key(),
                "ExternalProvisioning",
                () -> "Waiting for a volume to be created either by the external provisioner '" + driver
                        + "' or manually by the system administrator.");
        context.after(context.draw(Latencies.VOLUME_PROVISIONING), () -> create(claim, storageClass, driver));
    }

    void forget(Unstructured claim) {
        underWay.remove(claim.uid());
    }

    private void create(Unstructured claim, Unstructured storageClass, String driver) {
        String selected = claim.meta().annotations().string(Volumes.SELECTED_NODE, "");
        Node node = context.view(Kind.NODE).get(Kind.NODE.key(selected));
        if (node == null && !selected.isEmpty()) {
            // Taking the annotation away asks the scheduler to choose again.
            forget(claim);
            context.api()
                    .patch(
                            claim,
                            current -> current.withMeta(current.meta().withAnnotation(Volumes.SELECTED_NODE, null)));
            return;
        }
        Labels place = place(claim, storageClass, driver, node);
        reportIfLessTied(claim, place, storageClass);
        String name = "pvc-" + claim.uid();
        // Volumes share their capacity and affinity where they can, so that these are parsed once.
        Fields requests = claim.spec().object("resources").object("requests");
        Fields spec = Fields.builder()
                .put("capacity", requests.size() == 1 ? requests : Fields.of("storage", requests.get("storage")))
                .put("accessModes", claim.spec().strings("accessModes"))
                .put("claimRef", Volumes.referenceTo(claim))
                .put("csi", Fields.of("driver", driver, "volumeHandle", name))
                .put("persistentVolumeReclaimPolicy", storageClass.body().string("reclaimPolicy", "Delete"))
                .put("storageClassName", storageClass.name())
                .put("volumeMode", claim.spec().string("volumeMode", "Filesystem"))
                .putUnlessZero("nodeAffinity", sharedAffinity(place))
                .build();
        Meta meta = Meta.named("", name).withAnnotation("pv.kubernetes.io/provisioned-by", driver);
        context.api()
                .create(Unstructured.of(Kind.PERSISTENT_VOLUME, meta, Fields.of("spec", spec)))
                .then(reply -> {
                    if (reply.isOk()) {
                        context.events(driver)
                                .normal(
                                        claim.key(),
                                        "ProvisioningSucceeded",
                                        () -> "Successfully provisioned volume " + name);
                    } else if (!reply.refusal().reason().equals("AlreadyExists")) {
                        context.events(driver).warning(claim.key(), "ProvisioningFailed", reply.refusal()::getMessage);
                        context.finding(
                                "provisioning-failed",
                                "no volume could be provisioned for the claim " + claim.key() + ": "
                                        + reply.refusal().getMessage());
                    }
                });
    }

    private void reportIfLessTied(Unstructured claim, Labels place, Unstructured storageClass) {
        if (storageClass.body().decoded(Reach.class, Reach::of).spansZones() && !place.isEmpty()) {
            context.report(REACH.about(
                            storageClass.key(),
                            "its volumes are tied to one zone here, though its"
                                    + " provisioner or parameters suggest that real ones reach several; give PersistentVolumes to say where they reach")
                    .affecting(List.of(claim.key())));
        }
    }

    /** The labels of the nodes that can reach the new volume. */
    private Labels place(Unstructured claim, Unstructured storageClass, String driver, @Nullable Node selected) {
        if (claim.spec().strings("accessModes").contains("ReadWriteMany")) {
            return Labels.NONE;
        }
        boolean local = driver.contains("local") || driver.contains("hostpath");
        List<Fields> terms = storageClass.body().objects("allowedTopologies");
        if (selected == null && !terms.isEmpty()) {
            Labels drawn = Labels.NONE;
            for (Fields allowed : context.random().pick(terms).objects("matchLabelExpressions")) {
                List<String> values = allowed.strings("values");
                drawn = values.isEmpty()
                        ? drawn
                        : drawn.with(allowed.string("key", ""), context.random().pick(values));
            }
            return drawn;
        }
        List<String> keys = local ? List.of(Labels.HOSTNAME) : List.of(Labels.ZONE, Labels.OLD_ZONE);
        List<Node> candidates =
                selected != null ? List.of(selected) : context.view(Kind.NODE).list();
        for (String key : keys) {
            Set<String> domains = new TreeSet<>();
            for (Node node : candidates) {
                String domain = node.labels().get(key);
                if (domain != null) {
                    domains.add(domain);
                }
            }
            if (!domains.isEmpty()) {
                return Labels.of(key, inTurn(claim, List.copyOf(domains)));
            }
        }
        return Labels.NONE;
    }

    /** As upstream's provisioner does, this assigns a StatefulSet's claims to the zones round robin, by ordinal. */
    private String inTurn(Unstructured claim, List<String> domains) {
        String ordinal = claim.name().substring(claim.name().lastIndexOf('-') + 1);
        if (!ORDINAL.matcher(ordinal).matches() || ordinal.equals(claim.name())) {
            return context.random().pick(domains);
        }
        String stem = claim.name().substring(0, claim.name().lastIndexOf('-'));
        long offset = stem.substring(stem.lastIndexOf('-') + 1).hashCode();
        return domains.get(Math.floorMod(offset + Integer.parseInt(ordinal), domains.size()));
    }

    private Fields sharedAffinity(Labels place) {
        if (affinities.size() == MOST_AFFINITIES_KEPT) {
            affinities.clear();
        }
        return affinities.computeIfAbsent(place, Provisioner::affinity);
    }

    private static Fields affinity(Labels place) {
        List<Fields> expressions = new ArrayList<>();
        place.forEach(
                (key, value) -> expressions.add(Fields.of("key", key, "operator", "In", "values", List.of(value))));
        return place.isEmpty()
                ? Fields.EMPTY
                : Fields.of(
                        "required",
                        Fields.of("nodeSelectorTerms", List.of(Fields.of("matchExpressions", expressions))));
    }
}
