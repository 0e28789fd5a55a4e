package io.towtank.scenarios.targets;

import io.towtank.core.Simulation;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.cloud.CloudOperations;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.List;

/** The kinds, nodes and node groups that a scenario can name: those that are there, and those that may yet come. */
public final class Roster {
    private final Simulation simulation;
    private final List<Document> applied;
    private final boolean stepsReplaceNodes;

    /** Knows the simulation's objects, the documents that steps apply, and the nodes that the groups may gain. */
    public Roster(Simulation simulation, List<Document> applied, boolean stepsReplaceNodes) {
        this.stepsReplaceNodes = stepsReplaceNodes;
        this.simulation = simulation;
        this.applied = applied;
    }

    public Simulation simulation() {
        return simulation;
    }

    public List<NodeGroup> groups() {
        return simulation.service(Cloud.class).groups();
    }

    /** The kind that kubectl would take that word for. */
    public Kind<?> kind(String word, Input place) {
        List<Kind<?>> kinds = new ArrayList<>(simulation.server().kinds());
        // A kind's scope is only a guess until its definition is known.
        for (Document document : applied) {
            if (document.kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION.name())) {
                Input spec = document.input().get("spec");
                kinds.add(spec.parsed(() -> simulation.service(Kinds.class).definedBy(spec.fields())));
            }
        }
        applied.forEach(document -> kinds.add(simulation.server().kind(document.apiVersion(), document.kind())));
        for (Kind<?> kind : kinds) {
            if (kind.isCalled(word)) {
                return kind;
            }
        }
        throw place.error(Words.unknown(
                "kind", word, kinds.stream().map(Names::of).distinct().toList()));
    }

    /** Refuses the node that a check names, if it names one and that cannot exist. */
    public void requireNode(Input name) {
        if (!name.string("").isEmpty()) {
            requireNode(name.string(), name);
        }
    }

    /** Refuses a node that neither exists nor can come to. */
    void requireNode(String name, Input place) {
        Key<?> key = Kind.NODE.key(name);
        boolean possible = simulation.server().get(key) != null
                || groups().stream().anyMatch(group -> mayGain(group, name))
                || applied.stream()
                        .anyMatch(document -> document.kind().equals("Node")
                                && name.equals(
                                        document.content().object("metadata").get("name")));
        if (!possible) {
            throw place.error(unknown(key));
        }
    }

    /** Says that there is no such object, and which was probably meant. */
    public String unknown(Key<?> key) {
        List<? extends ApiObject> all = simulation.server().list(key.kind());
        for (ApiObject other : all) {
            if (other.name().equals(key.name())) {
                return Names.of(key) + " is not in the namespace " + key.namespace() + "; did you mean \"namespace: "
                        + other.namespace() + "\"?";
            }
        }
        List<String> neighbours = all.stream()
                .filter(object -> object.namespace().equals(key.namespace()))
                .map(ApiObject::name)
                .toList();
        return Words.unknown(Names.of(key.kind()), key.name(), neighbours);
    }

    private boolean mayGain(NodeGroup group, String node) {
        String prefix = group.name() + "-";
        boolean replaces =
                stepsReplaceNodes || simulation.service(CloudOperations.class).replacesByItself();
        return (replaces || group.maxSize() > Math.min(group.size(), group.minSize()))
                && node.startsWith(prefix)
                && node.substring(prefix.length()).matches("[1-9]\\d*");
    }
}
