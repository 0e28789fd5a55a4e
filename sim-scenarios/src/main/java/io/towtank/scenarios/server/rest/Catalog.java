package io.towtank.scenarios.server.rest;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Lists the served resources: built-in kinds, kinds with a CRD, and kinds loaded from a file without their CRD. */
record Catalog(Storage storage) {
    List<Resource> all() {
        List<Resource> all = new ArrayList<>();
        storage.kinds().served().forEach(rules -> all.add(new Resource(rules.apiVersion(), rules)));
        all.add(new Resource(Resource.EVENTS_V1, storage.kinds().of(EventStore.KIND)));
        all.add(new Resource(AutoscalingV1.API_VERSION, storage.kinds().of(Kind.HORIZONTAL_POD_AUTOSCALER)));
        return all;
    }

    @Nullable
    Resource find(String apiVersion, String plural) {
        return all().stream()
                .filter(each ->
                        each.kind().plural().equals(plural) && each.apiVersion().equals(apiVersion))
                .findFirst()
                .orElse(null);
    }

    String singular(Kind<?> kind) {
        Unstructured definition = storage.store().get(Kind.CUSTOM_RESOURCE_DEFINITION.key(kind.toString()));
        Fields names = definition == null ? Fields.EMPTY : definition.spec().object("names");
        return names.string("singular", kind.name().toLowerCase(Locale.ROOT));
    }
}
