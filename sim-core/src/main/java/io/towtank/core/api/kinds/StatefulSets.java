package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.each;
import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.notNegative;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.actor.Release;
import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.Edits;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class StatefulSets extends SpecRules {
    private static final List<String> MUTABLE = List.of(
            "replicas",
            "ordinals",
            "template",
            "updateStrategy",
            "revisionHistoryLimit",
            "persistentVolumeClaimRetentionPolicy",
            "minReadySeconds");

    private final boolean hasMaxUnavailable;

    StatefulSets(Release release) {
        super(Kind.STATEFUL_SET);
        hasMaxUnavailable = release.has(Release.Feature.MAX_UNAVAILABLE_STATEFUL_SET);
        addSubresources("status");
        addCategory("all");
        addScale("spec.replicas", "status.replicas", null);
    }

    @Override
    Fields defaultSpec(Fields given) {
        Fields spec = fill(
                Templates.withDefaults(given),
                Fields.of("replicas", 1, "podManagementPolicy", "OrderedReady", "revisionHistoryLimit", 10));
        spec = each(spec, "volumeClaimTemplates", claim -> claim.edit("spec", PodDefaults::claimSpec));
        // Unlike the other kinds, it gains no rollingUpdate when the type alone is given.
        if (!spec.object("updateStrategy").has("type")
                || spec.object("updateStrategy").has("rollingUpdate")) {
            spec = Templates.withRollingUpdate(
                    spec, "updateStrategy", Fields.of("partition", 0, "maxUnavailable", hasMaxUnavailable ? 1 : null));
        }
        Fields retained = Fields.of("whenDeleted", "Retain", "whenScaled", "Retain");
        return spec.edit("persistentVolumeClaimRetentionPolicy", policy -> fill(policy, retained));
    }

    @Override
    public void validateName(String name) {
        NameRules.label("metadata.name", name);
    }

    @Override
    public void validateCreate(Unstructured set, boolean snapshot) {
        validate(set);
        // An older server stored any name, and then refused the pods.
        if (!snapshot) {
            inside(set.body(), "spec", spec -> PodValidation.optionalLabel(spec, "serviceName"));
        }
    }

    @Override
    void validateSpec(Fields spec) {
        // Each claim template gives the pods a volume that the containers may mount.
        Fields pod = spec.object("template").object("spec").without(PodValidation.HOST_NAMES);
        for (Fields claim : spec.objects("volumeClaimTemplates")) {
            String name = claim.object("metadata").string("name", "");
            if (!name.isEmpty() && pod.objects("volumes").stream().noneMatch(each -> name.equals(each.get("name")))) {
                pod = Edits.including(pod, "volumes", Fields.of("name", name));
            }
        }
        Templates.validateReplicated(
                spec.with("template", spec.object("template").with("spec", pod)));
        forEach(
                spec,
                "volumeClaimTemplates",
                claim -> under("spec", () -> PersistentVolumeClaims.validateClaim(claim.object("spec"))));
        oneOf(spec, "podManagementPolicy", "OrderedReady", "Parallel");
        inside(spec, "ordinals", ordinals -> notNegative(ordinals, "start"));
        inside(spec, "updateStrategy", strategy -> {
            if (oneOf(strategy, "type", "RollingUpdate", "OnDelete").equals("OnDelete")
                    && strategy.has("rollingUpdate")) {
                throw invalid(
                        "rollingUpdate",
                        strategy.get("rollingUpdate"),
                        "only allowed for updateStrategy 'RollingUpdate'");
            }
            inside(strategy, "rollingUpdate", update -> {
                notNegative(update, "partition");
                if (hasMaxUnavailable && Validation.amount(update, "maxUnavailable", true) == 0) {
                    throw invalid("maxUnavailable", update.get("maxUnavailable"), "cannot be 0");
                }
            });
        });
        inside(spec, "persistentVolumeClaimRetentionPolicy", policy -> {
            oneOf(policy, "whenDeleted", "Retain", "Delete");
            oneOf(policy, "whenScaled", "Retain", "Delete");
        });
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        super.validateUpdate(before, after);
        if (!before.spec().without(MUTABLE).equals(after.spec().without(MUTABLE))) {
            int last = MUTABLE.size() - 1;
            String fields = "'" + String.join("', '", MUTABLE.subList(0, last)) + "' and '" + MUTABLE.get(last) + "'";
            throw forbidden("spec", "updates to statefulset spec for fields other than " + fields + " are forbidden");
        }
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.ratio("Ready", "status.readyReplicas", "spec.replicas"),
                Column.AGE,
                Templates.containers(),
                Templates.images());
    }
}
