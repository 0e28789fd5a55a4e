package io.towtank.scenarios.server.rest;

import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;

/** The object or collection that a request addresses. A name or namespace that it does not give is empty. */
record RequestScope(Resource resource, String namespace, String name, String subresource) {
    Kind<?> kind() {
        return resource.kind();
    }

    Key<?> key() {
        return kind().key(namespace, name);
    }
}
