package io.towtank.plugins.controllers.dump;

import static io.towtank.plugins.controllers.workload.PodTemplate.HASH_LABEL;

import io.towtank.core.api.ApiServer;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.PodTemplate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Infers ReplicaSets, each under the Deployment that its name and its pods' hash point to. */
final class MissingReplicaSets {
    private static final String REVISION = "deployment.kubernetes.io/revision";

    private final ApiServer server;
    private final Consumer<Unstructured> create;
    private final Map<Key<Unstructured>, List<Unstructured>> givenSets = new HashMap<>();

    MissingReplicaSets(ApiServer server, Consumer<Unstructured> create) {
        this.server = server;
        this.create = create;
        for (Unstructured set : server.list(Kind.REPLICA_SET)) {
            Owner owner = set.meta().controller();
            if (owner != null && owner.is(Kind.DEPLOYMENT)) {
                givenSets
                        .computeIfAbsent(Kind.DEPLOYMENT.key(set.namespace(), owner.name()), key -> new ArrayList<>())
                        .add(set);
            }
        }
    }

    void createAll(List<OwnedPods> sets) {
        Map<Key<Unstructured>, List<OwnedPods>> byDeployment = new LinkedHashMap<>();
        for (OwnedPods set : sets) {
            String name = set.owner().name();
            String ending = "-" + set.labels().string(HASH_LABEL, "");
            if (name.endsWith(ending)) {
                String stem = name.substring(0, name.length() - ending.length());
                byDeployment
                        .computeIfAbsent(Kind.DEPLOYMENT.key(set.owner().namespace(), stem), key -> new ArrayList<>())
                        .add(set);
            } else {
                createSet(set, null, false);
            }
        }
        byDeployment.forEach(this::createUnder);
    }

    private void createUnder(Key<Unstructured> key, List<OwnedPods> sets) {
        // During a rollout the pods do not reveal the Deployment's size, so its ReplicaSets get no owner.
        if (server.get(key) == null && sets.size() == 1 && !givenSets.containsKey(key)) {
            create.accept(deploymentOf(key, sets.get(0)));
        }
        Unstructured deployment = server.get(key);
        OwnedPods current = deployment == null ? null : currentOf(deployment, sets);
        sets.forEach(set -> createSet(
                set,
                deployment != null && deployment.selector().matches(Labels.of(set.labels())) ? deployment : null,
                current != null && set.owner().equals(current.owner())));
    }

    private static Unstructured deploymentOf(Key<Unstructured> key, OwnedPods set) {
        Fields labels = set.labels().without(HASH_LABEL);
        Fields spec = set.spec()
                .with("replicas", set.active().size())
                .with("selector", Fields.of("matchLabels", labels))
                .edit("template", template -> template.edit("metadata", meta -> meta.with("labels", labels)));
        Meta meta = Meta.named(key.namespace(), key.name())
                .withIdentity("", set.model().meta().creationTime());
        return Unstructured.of(Kind.DEPLOYMENT, meta, Fields.of("spec", spec));
    }

    /**
     * The set that has the Deployment's template, if any. The hash cannot be worked out again, and webhooks change pods,
     * so the Deployment's status is asked first, and the images only after it.
     */
    private @Nullable OwnedPods currentOf(Unstructured deployment, List<OwnedPods> sets) {
        PodTemplate template = PodTemplate.of(deployment);
        if (givenSets.getOrDefault(deployment.key(), List.of()).stream()
                .anyMatch(set -> PodTemplate.of(set).isSameAs(template))) {
            return null;
        }
        Fields status = deployment.status();
        boolean updated = status.number("updatedReplicas", 0) > 0
                && status.number("observedGeneration", 0) >= deployment.meta().generation();
        return sets.stream()
                .filter(set -> updated || hasImagesOf(template, set.model()))
                .max(Comparator.<OwnedPods, Boolean>comparing(set -> hasImagesOf(template, set.model()))
                        .thenComparingLong(set -> set.model().meta().creationTime()))
                .orElse(null);
    }

    private static boolean hasImagesOf(PodTemplate template, Pod pod) {
        return template.fields().object("spec").objects("containers").stream()
                .allMatch(wanted -> pod.spec().containers().stream()
                        .anyMatch(container -> container.image().equals(wanted.get("image"))));
    }

    private void createSet(OwnedPods pods, @Nullable Unstructured deployment, boolean current) {
        int count = pods.active().size();
        long ready = pods.active().stream().filter(Pod::isReady).count();
        Fields spec = pods.spec().with("replicas", count);
        Meta meta = pods.ownerWith(spec).meta().withLabels(Labels.of(pods.labels()));
        if (deployment != null) {
            meta = meta.withOwners(List.of(Owner.controller(deployment)));
        }
        if (deployment != null && current) {
            String hash = pods.labels().string(HASH_LABEL, "");
            Fields own = deployment.spec();
            Fields template = own.object("template")
                    .edit("metadata", metadata -> metadata.edit("labels", all -> all.with(HASH_LABEL, hash)));
            spec = spec.with("template", template)
                    .with("selector", own.object("selector").edit("matchLabels", all -> all.with(HASH_LABEL, hash)))
                    .withUnlessZero("minReadySeconds", own.get("minReadySeconds"));
            meta = meta.withAnnotation(REVISION, deployment.meta().annotations().string(REVISION));
        }
        Fields status = Fields.of("replicas", count, "fullyLabeledReplicas", count, "observedGeneration", 1)
                .withUnlessZero("readyReplicas", ready)
                .withUnlessZero("availableReplicas", ready);
        create.accept(Unstructured.of(Kind.REPLICA_SET, meta, Fields.of("spec", spec, "status", status)));
    }
}
