package io.towtank.scenarios.targets;

import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.ScalableKinds;
import io.towtank.core.model.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The objects that a step acts on: one by its name, or those of a kind that a selector matches.
 *
 * @param name empty when the selector decides
 * @param pick how many of the matches the seed picks, or 0 for all
 * @param place where the user named it
 */
public record Target(String kind, String namespace, String name, Selector selector, int pick, Input place) {
    /** The kinds that have {@code spec.replicas}. */
    public static final List<Kind<?>> SCALABLE = List.copyOf(ScalableKinds.ALL);

    /** Reads {@code target}, {@code namespace}, {@code selector} and {@code pick}, beside the step's own fields. */
    public static Target read(Input step, String... ownFields) {
        step.only("field", with(ownFields, "target", "namespace", "selector", "pick"));
        Input target = step.get("target");
        String namespace = step.get("namespace").string("");
        if (!step.has("selector")) {
            refusePick(step);
            return named(target, namespace);
        }
        if (target.string().contains("/")) {
            throw target.error("beside a selector it is a bare kind, such as pod");
        }
        return selected(target.string(), namespace, step, target);
    }

    /** Reads {@code KIND/NAME}. */
    public static Target named(Input target, String namespace) {
        String[] parts = target.string().split("/", -1);
        if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
            throw target.error("\"" + target.string() + "\" is not KIND/NAME, as in deployment/web");
        }
        return new Target(parts[0], namespace, parts[1], Selector.EVERYTHING, 0, target);
    }

    /** Reads a node's name, or an object with {@code node} or {@code selector}, beside the step's own fields. */
    public static Target nodes(Input step, String... ownFields) {
        if (!step.isObject()) {
            String name = step.string().startsWith("node/") ? step.string().substring(5) : step.string();
            if (name.isEmpty()) {
                throw step.error("needs a node's name, or a selector");
            }
            return new Target("node", "", name, Selector.EVERYTHING, 0, step);
        }
        if (step.has("zone")) {
            throw step.get("zone")
                    .error("is no field; write selector: " + Labels.ZONE + "="
                            + step.get("zone").text());
        }
        step.only("field", with(ownFields, "node", "selector", "pick"));
        if (step.has("node") == step.has("selector")) {
            throw step.error("needs either node or selector");
        }
        if (step.has("selector")) {
            return selected("node", "", step, step);
        }
        refusePick(step);
        Input node = step.get("node");
        return node.isObject() ? selected("node", "", node.only("selector", "pick"), node) : nodes(node);
    }

    private static Target selected(String kind, String namespace, Input step, Input place) {
        Input selector = step.get("selector");
        if (!selector.isPresent()) {
            throw selector.error("is required");
        }
        int pick = step.get("pick").or(0, count -> count.integer(1, Integer.MAX_VALUE));
        return new Target(kind, namespace, "", Names.selector(selector), pick, place);
    }

    private static void refusePick(Input step) {
        if (step.has("pick")) {
            throw step.get("pick").error("needs a selector to pick from");
        }
    }

    private static List<String> with(String[] some, String... more) {
        return Stream.concat(Stream.of(some), Stream.of(more)).toList();
    }

    /** Refuses, before the run, a kind or a node that cannot exist. */
    public Kind<?> verify(Roster roster) {
        Kind<?> found = roster.kind(kind, place);
        if (found.equals(Kind.NODE) && !name.isEmpty()) {
            roster.requireNode(name, place);
        }
        return found;
    }

    /** As {@link #verify(Roster)}, for a step or check that works on those kinds alone. */
    public Kind<?> verify(Roster roster, List<Kind<?>> allowed) {
        Kind<?> found = verify(roster);
        if (!allowed.contains(found)) {
            throw place.error("must be a "
                    + String.join(" or ", allowed.stream().map(Names::of).toList()) + ", not a " + Names.of(found));
        }
        return found;
    }

    /**
     * The objects as they are now. A name that nothing has had is refused. A pod or node that is gone only earns a
     * warning, as that may differ from seed to seed.
     */
    public List<ApiObject> find(Roster roster, Rng random, Consumer<String> warnings) {
        Kind<?> found = roster.kind(kind, place);
        Key<?> key = found.key(namespace, name);
        if (name.isEmpty()) {
            return select(roster, key, random, warnings);
        }
        ApiObject object = roster.simulation().server().get(key);
        if (object != null) {
            return List.of(object);
        }
        if (roster.simulation().journal().removals().stream()
                .noneMatch(removal -> removal.about().equals(key))) {
            throw place.error(roster.unknown(key));
        }
        warnings.accept(Names.of(key) + " is gone, so the step did nothing");
        return List.of();
    }

    private List<ApiObject> select(Roster roster, Key<?> scope, Rng random, Consumer<String> warnings) {
        List<ApiObject> matches = new ArrayList<>();
        for (ApiObject object : roster.simulation().server().list(scope.kind())) {
            if (object.namespace().equals(scope.namespace()) && selector.matches(object.labels())) {
                matches.add(object);
            }
        }
        if (matches.isEmpty()) {
            warnings.accept("the selector " + selector + " matched no " + Names.of(scope.kind())
                    + (scope.namespace().isEmpty() ? "" : " in the namespace " + scope.namespace())
                    + ", so the step did nothing");
        }
        if (pick == 0 || pick >= matches.size()) {
            return matches;
        }
        random.shuffle(matches);
        return matches.subList(0, pick);
    }
}
