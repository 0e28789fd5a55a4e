package io.towtank.plugins.controllers.dump;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Revision;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * The pods of one missing owner, and the template that they show.
 *
 * @param model the newest active pod, which has the latest template
 * @param labels those that all the active pods have from their template
 */
record OwnedPods(Key<Unstructured> owner, List<Pod> all, List<Pod> active, Pod model, Fields labels) {
    private static final List<String> LABELS_OF_CONTROLLERS = List.of(
            Revision.LABEL,
            "pod-template-generation",
            "statefulset.kubernetes.io/pod-name",
            "apps.kubernetes.io/pod-index");

    /** At least one of the pods must be active. */
    static OwnedPods of(Key<Unstructured> owner, List<Pod> pods) {
        List<Pod> active = pods.stream().filter(Pod::isActive).toList();
        Pod model = active.stream()
                .max(Comparator.comparing(Pod::isBound)
                        .thenComparingLong(pod -> pod.meta().creationTime()))
                .orElseThrow();
        Fields labels = shared(active, pod -> pod.labels().toFields());
        for (String key : LABELS_OF_CONTROLLERS) {
            labels = labels.without(key);
        }
        return new OwnedPods(owner, pods, active, model, labels);
    }

    private static Fields shared(List<Pod> pods, Function<Pod, Fields> entries) {
        Fields.Builder shared = Fields.builder();
        entries.apply(pods.get(0)).forEach((key, value) -> {
            if (pods.stream().allMatch(pod -> value.equals(entries.apply(pod).get(key)))) {
                shared.put(key, value);
            }
        });
        return shared.build();
    }

    Fields podSpec() {
        return PodSpecs.beforeAdmission(model);
    }

    /** A workload's selector and template. */
    Fields spec() {
        return spec(podSpec());
    }

    Fields spec(Fields podSpec) {
        Fields metadata = Fields.of("labels", labels)
                .withUnlessZero("annotations", shared(active, pod -> pod.meta().annotations()));
        return Fields.of(
                "selector", Fields.of("matchLabels", labels),
                "template", Fields.of("metadata", metadata, "spec", podSpec));
    }

    /** The owner with the uid that its pods name, as old as the oldest of them. */
    Unstructured ownerWith(Fields spec) {
        long created =
                all.stream().mapToLong(pod -> pod.meta().creationTime()).min().orElseThrow();
        Meta meta = Meta.named(owner.namespace(), owner.name())
                .withIdentity(Objects.requireNonNull(model.meta().controller()).uid(), created);
        return Unstructured.of(owner.kind(), meta, Fields.of("spec", spec));
    }
}
