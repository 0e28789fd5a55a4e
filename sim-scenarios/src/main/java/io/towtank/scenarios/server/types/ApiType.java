package io.towtank.scenarios.server.types;

import java.util.List;

/** A type of the API, under a name such as {@code apps/v1.Deployment}. */
record ApiType(String name, List<ApiField> fields) {

    /** Whether its JSON is no object, but the value of one of its fields. */
    boolean isUnion() {
        return !fields.isEmpty() && fields.get(0).name().equals("-");
    }
}
