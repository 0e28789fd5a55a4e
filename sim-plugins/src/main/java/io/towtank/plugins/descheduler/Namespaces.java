package io.towtank.plugins.descheduler;

import java.util.List;

/** The {@code namespaces} argument of most strategies. */
public record Namespaces(List<String> include, List<String> exclude) {
    public Namespaces {
        include = List.copyOf(include);
        exclude = List.copyOf(exclude);
    }

    public boolean contains(String namespace) {
        return (include.isEmpty() || include.contains(namespace)) && !exclude.contains(namespace);
    }
}
