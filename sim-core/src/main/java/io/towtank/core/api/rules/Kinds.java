package io.towtank.core.api.rules;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Scalable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of the kinds that one API server knows. An actor gets them with {@code service(Kinds.class)}. */
public interface Kinds {
    /** The rules that all versions of the kind share. */
    <T extends ApiObject> KindRules<T> of(Kind<T> kind);

    /** The rules of the object's own version. */
    KindRules<ApiObject> of(ApiObject object);

    /** The kind that the spec of a CustomResourceDefinition describes, whether or not that has been stored. */
    Kind<?> definedBy(Fields definition);

    /** One entry for each version that is served. */
    List<KindRules<?>> served();

    /** Null if that kind has no {@code scale} subresource. */
    @Nullable
    Scalable scale(String apiVersion, String kind);

    default @Nullable Scalable scale(Kind<?> kind) {
        return scale(kind.apiVersion(), kind.name());
    }
}
