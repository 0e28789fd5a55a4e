package io.towtank.plugins.autoscaler;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Resources;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Defines the built-in expanders, and parses the flag {@code expander}. */
final class Expanders {
    private static final List<String> NOT_MODELLED = List.of("price", "grpc");

    private Expanders() {}

    static List<ExpanderFactory> chain(Input flag, List<ExpanderFactory> custom, String namespace) {
        Map<String, ExpanderFactory> known = new TreeMap<>();
        custom.forEach(factory -> known.putIfAbsent(factory.name(), factory));
        builtIn(namespace).forEach(factory -> known.putIfAbsent(factory.name(), factory));
        List<ExpanderFactory> chain = new ArrayList<>();
        for (String name : flag.or("least-waste", Input::text).split(",", -1)) {
            ExpanderFactory factory = known.get(name);
            if (factory == null) {
                throw flag.error(
                        NOT_MODELLED.contains(name)
                                ? "the expander " + name + " is not modelled; give an ExpanderFactory of that name"
                                : Words.unknown("expander", name, known.keySet()));
            }
            if (chain.contains(factory)) {
                throw flag.error("names the expander " + name + " twice");
            }
            if (chain.contains(known.get("random"))) {
                throw flag.error("the expander " + name + " comes after random, which leaves it no choice");
            }
            chain.add(factory);
        }
        return chain;
    }

    private static List<ExpanderFactory> builtIn(String namespace) {
        return List.of(
                ExpanderFactory.least("least-waste", Expanders::waste),
                ExpanderFactory.least("least-nodes", ExpansionOption::nodeCount),
                ExpanderFactory.least("most-pods", option -> -option.pods().size()),
                ExpanderFactory.of("priority", context -> new PriorityExpander(context, namespace)),
                ExpanderFactory.of(
                        "random", context -> options -> List.of(context.random().pick(options))));
    }

    private static double waste(ExpansionOption option) {
        return unused(option, Resources.CPU) + unused(option, Resources.MEMORY);
    }

    private static double unused(ExpansionOption option, String resource) {
        double capacity = (double) option.template().capacity().get(resource) * option.nodeCount();
        double requested = (double) option.pods().stream()
                .mapToLong(pod -> pod.spec().requests().get(resource))
                .sum();
        return capacity == 0 ? 0 : (capacity - requested) / capacity;
    }
}
