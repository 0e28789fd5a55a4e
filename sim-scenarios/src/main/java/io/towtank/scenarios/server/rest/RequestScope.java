package io.towtank.scenarios.server.rest;

import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;

/** What a call is about. The name is empty for a collection, and the namespace too for one of the whole cluster. */
record RequestScope(Resource resource, String namespace, String name, String subresource) {
    Kind<?> kind() {
        return resource.kind();
    }

    Key<?> key() {
        return kind().key(namespace, name);
    }
}
