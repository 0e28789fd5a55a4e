package io.towtank.plugins.karpenter;

import io.towtank.core.cloud.Fleet;
import io.towtank.core.cloud.InstanceType;
import io.towtank.core.cloud.Offering;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Asks the cloud for the machine of a NodeClaim, as a provider does: the cheapest offering that can be had. */
final class Launcher {
    private static final String AWS = "karpenter.k8s.aws";

    private record Option(InstanceType type, Offering offering) {}

    private final Cluster cluster;

    Launcher(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Returns the change that marks the claim as launched; {@code null} if there is no capacity. */
    @Nullable
    UnaryOperator<Unstructured> launch(NodeClaim claim, NodePool pool) {
        Catalogue catalogue = cluster.pools.catalogueOf(pool);
        Requirements requirements =
                claim.spec().requirements().and(Requirements.of(claim.object().labels()));
        Labels own = ownLabels(requirements, catalogue);
        List<Taint> taints = new ArrayList<>(claim.spec().taints());
        taints.addAll(claim.spec().startupTaints());
        taints.add(KarpenterApi.UNREGISTERED);
        for (Option option : options(claim, catalogue.choices(requirements))) {
            Labels labels = Labels.of(Fields.builder()
                    .putAll(own.toFields())
                    .putAll(option.type().labels().toFields())
                    .putAll(option.offering().labels().toFields())
                    .build());
            Fleet.Answer answer = cluster.fleet.launch(new Fleet.Launch(
                    pool.name(),
                    claim.nodeName(),
                    option.type(),
                    option.offering(),
                    withAliases(labels),
                    taints,
                    cluster.options.provisioning));
            if (answer == Fleet.Answer.LAUNCHED) {
                return launched(claim.nodeName(), option.type(), labels);
            }
            cluster.unavailable.add(
                    option.type(),
                    option.offering(),
                    answer == Fleet.Answer.OUT_OF_STOCK ? Urgency.WORK : Urgency.IDLE);
        }
        return null;
    }

    /** Cheapest first, and by chance among equals. AWS asks for spot alone if the claim allows any. */
    private List<Option> options(NodeClaim claim, List<Catalogue.Choice> choices) {
        List<Option> options = new ArrayList<>();
        for (Catalogue.Choice choice : choices) {
            if (Pods.fits(claim.spec().requests(), choice.type().allocatable())) {
                choice.offerings().forEach(offering -> options.add(new Option(choice.type(), offering)));
            }
        }
        if (claim.spec().provider().equals(AWS)
                && options.stream().anyMatch(option -> option.offering().isSpot())) {
            options.removeIf(option -> !option.offering().isSpot());
        }
        cluster.context.random().shuffle(options);
        options.sort(Comparator.comparingDouble(option -> option.offering().price()));
        return options;
    }

    /** A value for each label that the machine does not decide. */
    private Labels ownLabels(Requirements requirements, Catalogue catalogue) {
        Fields.Builder labels = Fields.builder();
        for (String key : requirements.keys()) {
            if (!catalogue.decides(key)) {
                labels.put(key, requirements.get(key).any(cluster.context.random()));
            }
        }
        return Labels.of(labels.build());
    }

    private static Labels withAliases(Labels labels) {
        Fields.Builder all = Fields.builder().putAll(labels.toFields());
        Requirements.ALIASES.forEach((deprecated, key) -> all.put(deprecated, labels.get(key)));
        return Labels.of(all.build());
    }

    private UnaryOperator<Unstructured> launched(String machine, InstanceType type, Labels labels) {
        long now = cluster.context.now();
        return claim -> NodeClaim.with(
                claim.withMeta(claim.meta()
                                .withFinalizer(KarpenterApi.FINALIZER)
                                .withLabels(labels))
                        .withStatus(claim.status()
                                .with("providerID", Fleet.providerId(machine))
                                .with("capacity", type.capacity().toFields())
                                .with("allocatable", type.allocatable().toFields())),
                NodeClaim.LAUNCHED,
                now);
    }
}
