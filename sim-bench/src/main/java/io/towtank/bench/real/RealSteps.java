package io.towtank.bench.real;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.towtank.bench.real.ControlPlane.Refusal;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.targets.Target;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Takes a scenario's steps on the real API server. The real kubectl drains, and applies over an existing object. */
final class RealSteps {
    static final Set<String> NAMES =
            Set.of("apply", "patch", "scale", "delete", "evict", "restart", "drain", "failNode", "recoverNode");

    private final RealApi api;
    private final ControlPlane plane;
    private final StandInKubelets kubelets;
    private final Rng random;
    private final Set<String> namespaces = new HashSet<>();
    private final List<String> refusals = new ArrayList<>();

    RealSteps(RealApi api, StandInKubelets kubelets, long seed) {
        this.api = api;
        this.plane = api.plane();
        this.kubelets = kubelets;
        this.random = Rng.of(seed, "steps");
    }

    long draw(Range range) {
        return range.draw(random);
    }

    List<String> refusals() {
        return refusals;
    }

    void take(String name, Input action) throws IOException, InterruptedException {
        try {
            switch (name) {
                case "apply" -> {
                    for (Input object : RealInput.applied(action)) {
                        apply(object.fields());
                    }
                }
                case "drain" -> drain(action);
                case "failNode" -> nodes(action).forEach(kubelets::fail);
                case "recoverNode" -> {
                    for (String node : nodes(action)) {
                        kubelets.recover(node);
                    }
                }
                default -> {
                    for (Key<?> key : find(Target.read(only(action, Target.OBJECTS.names()), Target.OBJECTS))) {
                        change(name, key, action);
                    }
                }
            }
        } catch (Refusal refusal) {
            refusals.add(action.error("the real side refused it: " + refusal.getMessage())
                    .getMessage());
        }
    }

    /** On Towtank a namespace, and its default account, exist as soon as an object names them. */
    void ensureNamespace(String name) throws IOException, InterruptedException {
        if (namespaces.add(name)) {
            api.createIfAbsent(Kind.NAMESPACE, Fields.of("metadata", Fields.of("name", name)));
            api.createIfAbsent(
                    Kind.SERVICE_ACCOUNT, Fields.of("metadata", Fields.of("name", "default", "namespace", name)));
        }
    }

    private void apply(Fields object) throws IOException, InterruptedException {
        Kind<?> kind = RealInput.kindOf(object).orElseThrow();
        Key<?> key = RealApi.key(kind, object);
        if (kind.isNamespaced()) {
            ensureNamespace(key.namespace());
        } else if (kind.equals(Kind.NAMESPACE)) {
            namespaces.remove(key.name());
        }
        Fields marked = object.edit(
                "metadata",
                metadata -> metadata.edit(
                        "annotations",
                        notes -> notes.with("kubectl.kubernetes.io/last-applied-configuration", Json.text(object))));
        if (!(kind.equals(Kind.NODE) ? kubelets.register(marked) : api.createIfAbsent(kind, marked))) {
            plane.kubectlApply(object);
        }
    }

    private void change(String step, Key<?> key, Input action) throws IOException, InterruptedException {
        String path = RealApi.path(key);
        Fields deletion = Fields.of("gracePeriodSeconds", action.fields().number("gracePeriodSeconds"));
        try {
            switch (step) {
                case "patch" -> {
                    if (action.has("merge")) {
                        plane.call("PATCH", path, action.get("merge").fields());
                    } else {
                        plane.patchStrategically(path, action.get("strategic").fields());
                    }
                }
                case "scale" ->
                    plane.call(
                            "PATCH",
                            path + "/scale",
                            Fields.of(
                                    "spec",
                                    Fields.of("replicas", action.get("replicas").number())));
                case "restart" -> restart(path);
                case "evict" ->
                    plane.call(
                            "POST",
                            path + "/eviction",
                            Fields.of(
                                    "apiVersion",
                                    "policy/v1",
                                    "kind",
                                    "Eviction",
                                    "metadata",
                                    Fields.of("name", key.name()),
                                    "deleteOptions",
                                    deletion));
                case "delete" -> {
                    String cascade = action.get("cascade").string("background");
                    plane.call(
                            "DELETE",
                            path,
                            deletion.with(
                                    "propagationPolicy",
                                    cascade.substring(0, 1).toUpperCase(Locale.ROOT) + cascade.substring(1)));
                    if (key.kind().equals(Kind.NODE)) {
                        kubelets.remove(key.name());
                    }
                }
                default -> throw new IllegalArgumentException(step);
            }
        } catch (Refusal refusal) {
            // On Towtank too, a refused eviction does nothing, and neither does a step on a pod or node that is gone.
            boolean mayBeGone = key.kind().equals(Kind.POD) || key.kind().equals(Kind.NODE);
            if (!step.equals("evict") && !(mayBeGone && refusal.code == Refusal.NOT_FOUND)) {
                throw refusal;
            }
        }
    }

    private void restart(String path) throws IOException, InterruptedException {
        if (!api.get(path).object("spec").bool("paused", false)) {
            Fields stamp =
                    Fields.of("kubectl.kubernetes.io/restartedAt", Instant.now().toString());
            plane.call(
                    "PATCH",
                    path,
                    Fields.of("spec", Fields.of("template", Fields.of("metadata", Fields.of("annotations", stamp)))));
        }
    }

    private void drain(Input action) throws IOException, InterruptedException {
        Fields options = action.isObject() ? action.fields() : Fields.EMPTY;
        List<String> nodes = nodes(action);
        if (!nodes.isEmpty()) {
            List<String> arguments = new ArrayList<>(List.of(
                    "drain",
                    "--ignore-daemonsets",
                    "--force=" + options.bool("force", false),
                    "--delete-emptydir-data=" + options.bool("deleteEmptyDirData", false),
                    "--"));
            arguments.addAll(nodes);
            plane.kubectl(arguments);
        }
    }

    private List<String> nodes(Input action) throws IOException, InterruptedException {
        return find(Target.nodes(action.isObject() ? only(action, Target.NODES.names()) : action, Target.NODES))
                .stream()
                .map(Key::name)
                .toList();
    }

    private static Input only(Input action, Collection<String> fields) {
        Input kept = action;
        for (String field : action.fields().keys()) {
            kept = fields.contains(field) ? kept : kept.without(field);
        }
        return kept;
    }

    private List<Key<?>> find(Target target) throws IOException, InterruptedException {
        Kind<?> kind = RealInput.kindCalled(target.kind()).orElseThrow();
        Key<?> named = kind.key(target.namespace(), target.name());
        if (!target.name().isEmpty()) {
            return List.of(named);
        }
        String query = "?labelSelector=" + URLEncoder.encode(target.selector().toString(), UTF_8);
        List<Key<?>> matches = new ArrayList<>();
        api.get(RealApi.collection(kind, named.namespace()) + query)
                .objects("items")
                .forEach(object -> matches.add(RealApi.key(kind, object)));
        if (target.pick() == 0 || target.pick() >= matches.size()) {
            return matches;
        }
        random.shuffle(matches);
        return matches.subList(0, target.pick());
    }
}
