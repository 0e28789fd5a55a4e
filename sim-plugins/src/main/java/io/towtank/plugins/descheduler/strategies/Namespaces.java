package io.towtank.plugins.descheduler.strategies;

import java.util.List;

/** The {@code namespaces} argument of most strategies. */
record Namespaces(List<String> include, List<String> exclude) {
    Namespaces {
        include = List.copyOf(include);
        exclude = List.copyOf(exclude);
    }

    boolean contains(String namespace) {
        return (include.isEmpty() || include.contains(namespace)) && !exclude.contains(namespace);
    }
}
