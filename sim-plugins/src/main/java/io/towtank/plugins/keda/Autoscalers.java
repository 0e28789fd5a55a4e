package io.towtank.plugins.keda;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.View;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Unstructured;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the HorizontalPodAutoscaler of a ScaledObject, and keeps it as that asks. */
final class Autoscalers {
    static final String OWNER_LABEL = "scaledobject.keda.sh/name";

    private final View<Unstructured> view;
    private final KindRules<Unstructured> rules;
    private final View.Index<Key<Unstructured>, Unstructured> byOwner;
    private final View.Index<Key<Unstructured>, Unstructured> byTarget;

    Autoscalers(ActorContext context) {
        view = context.view(Kind.HORIZONTAL_POD_AUTOSCALER);
        rules = context.service(Kinds.class).of(Kind.HORIZONTAL_POD_AUTOSCALER);
        byOwner = view.index(Autoscalers::ownerOf);
        byTarget = view.index(
                hpa -> ScaledObject.keyOfTarget(hpa.namespace(), hpa.spec().object("scaleTargetRef")));
    }

    private static @Nullable Key<Unstructured> ownerOf(Unstructured hpa) {
        Owner owner = hpa.meta().controller();
        return owner != null && owner.is(Keda.SCALED_OBJECT)
                ? Keda.SCALED_OBJECT.key(hpa.namespace(), owner.name())
                : null;
    }

    /** Tells the listener each ScaledObject whose autoscaler is edited or deleted. */
    void onEdit(Consumer<Key<Unstructured>> listener) {
        view.onChange((before, after) -> {
            Key<Unstructured> owner = before == null ? null : ownerOf(before);
            if (before != null
                    && owner != null
                    && (after == null || !before.spec().equals(after.spec()))) {
                listener.accept(owner);
            }
        });
    }

    /** Another's autoscaler for that target, unless it is being handed over. */
    Optional<Unstructured> rivalOf(ScaledObject scaled, Key<Unstructured> target) {
        boolean transfers =
                "true".equals(scaled.object.meta().annotations().get("scaledobject.keda.sh/transfer-hpa-ownership"));
        return byTarget.get(target).stream()
                .filter(hpa -> !scaled.object.key().equals(ownerOf(hpa))
                        && !(transfers && hpa.name().equals(scaled.hpaName))
                        && !"false".equals(hpa.meta().annotations().get("validations.keda.sh/hpa-ownership")))
                .findFirst();
    }

    /** The names under which the autoscaler asks for that trigger: one from a dump has KEDA's longer name. */
    List<String> metricNames(ScaledObject scaled, Trigger trigger) {
        Unstructured found = view.get(scaled.hpaKey());
        String prefix = trigger.metricName().substring(0, trigger.metricName().indexOf('-') + 1);
        Stream<String> stored = (found == null
                        ? List.<Fields>of()
                        : found.spec().objects("metrics"))
                .stream()
                        .map(metric ->
                                metric.object("external").object("metric").string("name", ""))
                        .filter(name -> name.startsWith(prefix) || name.equals("composite-metric"));
        return Stream.concat(Stream.of(trigger.metricName()), stored).distinct().toList();
    }

    /** Creates or updates the autoscaler, and deletes one that has a former name. */
    void ensure(ScaledObject scaled, ApiClient api) {
        Unstructured wanted = wanted(scaled);
        byOwner.get(scaled.object.key()).stream()
                .filter(hpa -> !hpa.name().equals(scaled.hpaName))
                .forEach(api::delete);
        Unstructured found = view.get(wanted.key());
        if (found == null) {
            api.call(server -> Objects.requireNonNullElseGet(server.get(wanted.key()), () -> server.create(wanted)));
        } else if (!found.spec().equals(wanted.spec())
                || !found.meta().owners().equals(wanted.meta().owners())) {
            api.patch(
                    found,
                    hpa -> hpa.withSpec(wanted.spec())
                            .withMeta(hpa.meta().withOwners(wanted.meta().owners())));
        }
    }

    void delete(ScaledObject scaled, ApiClient api) {
        api.delete(scaled.hpaKey(), Deletion.DEFAULT);
    }

    /** Throws {@code BadInputException} if the API server would refuse the autoscaler. */
    void validate(ScaledObject scaled) {
        rules.validateName(scaled.hpaName);
        rules.validate(wanted(scaled));
    }

    private Unstructured wanted(ScaledObject scaled) {
        Unstructured owner = scaled.object;
        Fields behavior = scaled.behavior;
        if (scaled.pausesScaleIn()) {
            behavior = behavior.edit("scaleDown", side -> side.with("selectPolicy", "Disabled"));
        }
        if (scaled.pausesScaleOut()) {
            behavior = behavior.edit("scaleUp", side -> side.with("selectPolicy", "Disabled"));
        }
        Fields spec = Fields.of(
                "scaleTargetRef", ScaledObject.targetOf(owner),
                "minReplicas", Math.max(1, scaled.minReplicas),
                "maxReplicas", scaled.maxReplicas,
                "metrics",
                        scaled.triggers.stream()
                                .map(Trigger::metric)
                                .sorted(Comparator.comparing(metric -> metric.string("type", "")))
                                .toList(),
                "behavior", behavior.isEmpty() ? null : behavior);
        Meta meta = Meta.named(owner.namespace(), scaled.hpaName)
                .withLabels(owner.labels().with("app.kubernetes.io/managed-by", "keda-operator"))
                .withOwners(List.of(Owner.controller(owner)));
        return rules.withDefaults(Unstructured.of(Kind.HORIZONTAL_POD_AUTOSCALER, meta, Fields.of("spec", spec)));
    }
}
