package io.towtank.plugins.controllers.shared;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.ScalableKinds;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kind that has the {@code scale} subresource, with the paths of the fields behind it. */
public record Scalable(Kind<Unstructured> kind, List<String> wanted, List<String> selectorText) {
    /** That kind, if it is a workload with replicas, or a custom resource whose definition gives it the subresource. */
    public static @Nullable Scalable find(ActorContext context, String apiVersion, String name) {
        String group = Kind.groupOf(apiVersion);
        for (Kind<Unstructured> kind : ScalableKinds.ALL) {
            if (kind.name().equals(name) && kind.group().equals(group)) {
                return new Scalable(kind, List.of("spec", "replicas"), List.of());
            }
        }
        for (Unstructured definition :
                context.view(Kind.CUSTOM_RESOURCE_DEFINITION).list()) {
            Fields spec = definition.spec();
            if (spec.string("group", "").equals(group)
                    && spec.object("names").string("kind", "").equals(name)) {
                for (Fields version : spec.objects("versions")) {
                    Fields scale = version.object("subresources").object("scale");
                    if (!path(scale, "specReplicasPath").isEmpty()) {
                        return new Scalable(
                                Kind.namespaced(apiVersion, name),
                                path(scale, "specReplicasPath"),
                                path(scale, "labelSelectorPath"));
                    }
                }
            }
        }
        return null;
    }

    private static List<String> path(Fields scale, String key) {
        return Arrays.stream(scale.string(key, "").split("\\.", -1))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    public int replicas(Unstructured object) {
        return at(object, wanted) instanceof Long count ? count.intValue() : 0;
    }

    /** Selects nothing for a custom resource that publishes no readable selector. */
    public Selector selector(Unstructured object) {
        if (ScalableKinds.ALL.contains(kind)) {
            return object.selector();
        }
        try {
            return at(object, selectorText) instanceof String text && !text.isBlank()
                    ? Selector.parse(text)
                    : Selector.NOTHING;
        } catch (BadInputException unreadable) {
            return Selector.NOTHING;
        }
    }

    public Unstructured scaled(Unstructured object, int replicas) {
        return object.withBody(with(object.body(), wanted, replicas));
    }

    private static Fields with(Fields fields, List<String> path, int value) {
        String key = path.get(0);
        if (path.size() == 1) {
            return fields.with(key, value);
        }
        Fields inner = fields.get(key) instanceof Fields present ? present : Fields.EMPTY;
        return fields.with(key, with(inner, path.subList(1, path.size()), value));
    }

    private static @Nullable Object at(Unstructured object, List<String> path) {
        Object value = object.body();
        for (String key : path) {
            value = value instanceof Fields fields ? fields.get(key) : null;
        }
        return value;
    }
}
