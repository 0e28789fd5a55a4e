package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Edits.present;
import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.notNegative;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;

/** What the kinds with a pod template share. */
final class Templates {
    /** Towtank's own limit, over three times the pods that Kubernetes supports in one cluster. */
    private static final int MOST_REPLICAS = 500_000;

    private record Template(Fields fields) {}

    private Templates() {}

    /** Scaling changes a spec but not its template, which is therefore defaulted once. */
    static Fields withDefaults(Fields spec) {
        return present(
                spec,
                "template",
                template ->
                        template.decoded(Template.class, Templates::defaulted).fields());
    }

    private static Template defaulted(Fields template) {
        return new Template(present(template, "metadata", ZeroValues::dropped).edit("spec", PodDefaults::ofTemplate));
    }

    static Fields withRollingUpdate(Fields spec, String key, Fields defaults) {
        return spec.edit(key, given -> {
            Fields strategy = fill(given, Fields.of("type", "RollingUpdate"));
            boolean rolling = "RollingUpdate".equals(strategy.get("type"));
            return rolling ? strategy.edit("rollingUpdate", update -> fill(update, defaults)) : strategy;
        });
    }

    static Fields labels(Fields spec) {
        return spec.object("template").object("metadata").object("labels");
    }

    static void validateReplicated(Fields spec) {
        validateCount(spec, "replicas");
        notNegative(spec, "minReadySeconds", "revisionHistoryLimit");
        if (!spec.has("selector")) {
            throw required("selector", "");
        }
        if (spec.object("selector", Selector::of).isEverything()) {
            throw invalid("selector", spec.get("selector"), "empty selector is invalid");
        }
        validate(spec, "Always");
        if (spec.object("template").object("spec").has("activeDeadlineSeconds")) {
            throw forbidden(
                    "template.spec.activeDeadlineSeconds", "activeDeadlineSeconds in ReplicaSet is not Supported");
        }
    }

    static void validateCount(Fields spec, String key) {
        notNegative(spec, key);
        if (spec.number(key, 0) > MOST_REPLICAS) {
            throw invalid(key, spec.get(key), "is above Towtank's limit of " + MOST_REPLICAS);
        }
    }

    static void validate(Fields spec, String... restartPolicies) {
        inside(spec, "selector", NameRules::selector);
        under("template", () -> {
            Fields template = spec.object("template");
            inside(template, "metadata", metadata -> {
                inside(metadata, "labels", NameRules::labels);
                inside(metadata, "annotations", NameRules::annotations);
            });
            Fields labels = labels(spec);
            if (spec.has("selector") && !Selector.at(spec, "selector").matches(Labels.of(labels))) {
                throw invalid("metadata.labels", labels, "`selector` does not match template `labels`");
            }
            under("spec", () -> {
                PodValidation.check(template.object("spec"));
                oneOf(template.object("spec"), "restartPolicy", restartPolicies);
            });
        });
    }

    static Column containers() {
        return Column.text("Containers", "spec.template.spec.containers[*].name", Column.NONE)
                .wide();
    }

    static Column images() {
        return Column.text("Images", "spec.template.spec.containers[*].image", Column.NONE)
                .wide();
    }

    static Column selector() {
        return Column.of("Selector", Templates::selectorText).wide();
    }

    private static String selectorText(Column.Row row) {
        Selector selector = ((Unstructured) row.object()).selector();
        return selector.isNothing() || selector.isEverything() ? Column.NONE : selector.toString();
    }
}
