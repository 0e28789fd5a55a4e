package io.towtank.plugins.rollouts;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.LazyController;
import java.util.List;

/** The component {@code argo-rollouts}. Its controller starts with the first Rollout. */
final class ArgoRollouts implements Component {
    @Override
    public String name() {
        return "argo-rollouts";
    }

    @Override
    public List<Kind<?>> kinds() {
        return List.of(RolloutRules.KIND);
    }

    /** A template is valid if it is valid in a ReplicaSet. */
    @Override
    public Document prepare(Document object, Setup setup) {
        if (object.kind().equals(RolloutRules.KIND.name())
                && object.apiVersion().equals(RolloutRules.KIND.apiVersion())
                && object.content().get("spec") instanceof Fields spec
                && !spec.has("workloadRef")) {
            KindRules<Unstructured> sets = setup.world().service(Kinds.class).of(Kind.REPLICA_SET);
            try {
                sets.validate(sets.withDefaults(
                        Unstructured.of(Kind.REPLICA_SET, Meta.named("", ""), Fields.of("spec", spec))));
            } catch (BadInputException problem) {
                throw object.locate(problem);
            }
        }
        return object;
    }

    @Override
    public Actor install(Setup setup) {
        return LazyController.untilFirst(RolloutRules.KIND, context -> RolloutController.start(context));
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new ArgoRollouts(), new RolloutRules());
        }
    }
}
