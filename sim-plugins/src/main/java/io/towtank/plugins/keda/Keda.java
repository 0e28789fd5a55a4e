package io.towtank.plugins.keda;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.View;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** KEDA, as the component {@code keda}. It does nothing until there is a ScaledObject. */
final class Keda implements Component {
    static final Kind<Unstructured> SCALED_OBJECT = Kind.namespaced("keda.sh/v1alpha1", "ScaledObject", "so");

    @Override
    public String name() {
        return "keda";
    }

    @Override
    public List<Kind<?>> kinds() {
        return List.of(SCALED_OBJECT);
    }

    @Override
    public Actor install(Setup setup) {
        return context -> context.view(SCALED_OBJECT).onChange(new View.Handler<>() {
            private @Nullable KedaOperator operator;

            @Override
            public void changed(@Nullable Unstructured before, @Nullable Unstructured after) {
                if (operator == null) {
                    operator = new KedaOperator(context);
                }
                operator.changed(before, after);
            }
        });
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new Keda());
        }
    }
}
