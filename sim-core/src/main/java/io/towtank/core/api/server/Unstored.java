package io.towtank.core.api.server;

import io.towtank.core.api.kinds.KindRegistry;
import io.towtank.core.api.kinds.ObjectRules;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Meta;
import java.util.List;

/** The rules of a verb without admission or storage: to check a manifest, and for a static pod. */
public final class Unstored {
    private static final Kinds STOCK = new KindRegistry(List.of(), diagnostic -> {});

    private Unstored() {}

    /** By the stock rules of its kind. */
    public static ApiObject created(ApiObject object) {
        return created(STOCK, object, false);
    }

    /** The object with its defaults, or else a {@code BadInputException}. */
    public static ApiObject created(Kinds kinds, ApiObject object, boolean snapshot) {
        Meta meta = object.meta();
        String name = meta.name().isEmpty() && !meta.generateName().isEmpty()
                ? Names.sample(meta.generateName())
                : meta.name();
        ApiObject named = kinds.of(object).withDefaults(object.withMeta(meta.withName(object.namespace(), name)));
        ObjectRules.validateCreate(kinds.of(object), named, snapshot);
        return named;
    }

    public static ApiObject changed(Kinds kinds, ApiObject before, ApiObject after) {
        return ObjectRules.updated(kinds.of(after), before, after);
    }

    public static boolean isGone(ApiObject object) {
        return Termination.isOver(object);
    }
}
