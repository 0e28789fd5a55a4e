package io.towtank.scenarios.targets;

import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Selector;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The objects that a step acts on: one by its name, or those of a kind that a selector matches.
 *
 * @param name empty when the selector decides
 * @param pick how many of the matches the seed picks, or 0 for all
 * @param place where the user named it
 */
public record Target(String kind, String namespace, String name, Selector selector, int pick, Input place) {
    private static final Form PICK = Form.EMPTY.field(
            "pick",
            Types.integer(1, Integer.MAX_VALUE),
            "The seed picks this many of the selector's matches. The default is all.");

    /** The fields by which a step names its objects. */
    public static final Form OBJECTS = Form.EMPTY
            .required("target", Types.TEXT, "KIND/NAME, or a bare kind beside a `selector`.")
            .field("namespace", Types.TEXT, "default", "The target's namespace.")
            .field("selector", Types.TEXT, "The labels of the objects to act on.")
            .and(PICK)
            .rule(
                    "if",
                    Form.having("selector"),
                    "then",
                    Form.where("target", Types.text("[^/]+", "a bare kind, such as pod, beside a selector")),
                    "else",
                    Form.where("target", Types.KIND_AND_NAME))
            .rule("dependencies", Fields.of("pick", List.of("selector")));

    private static final Form SELECTION = Form.EMPTY
            .required("selector", Types.TEXT, "The labels of the nodes to act on.")
            .and(PICK);

    /** The fields by which a step names its nodes. */
    public static final Form NODES = Form.EMPTY
            .field("node", Types.NAME.or(SELECTION.named("nodeSelection")), "The node's name, or `{selector, pick}`.")
            .field("selector", Types.TEXT, "The labels of the nodes to act on.")
            .and(PICK)
            .exactlyOne("node", "selector")
            .rule("dependencies", Fields.of("pick", List.of("selector")));

    /** Reads the {@link #OBJECTS} of a step that has that form. */
    public static Target read(Input step, Form form) {
        form.check(step);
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

    /** Reads a node's name, or the {@link #NODES} of a step that has that form. */
    public static Target nodes(Input step, Form form) {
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
        form.check(step);
        if (step.has("node") == step.has("selector")) {
            throw step.error("needs either node or selector");
        }
        if (step.has("selector")) {
            return selected("node", "", step, step);
        }
        refusePick(step);
        Input node = step.get("node");
        return node.isObject() ? selected("node", "", SELECTION.check(node), node) : nodes(node, form);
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
