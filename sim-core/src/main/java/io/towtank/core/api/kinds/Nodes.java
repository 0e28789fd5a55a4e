package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.canonical;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class Nodes extends KindRules<Node> {
    private static final String ROLE = "node-role.kubernetes.io/";

    Nodes() {
        super(Kind.NODE);
        addSubresources("status");
        addMergeKeys("addresses", "type");
        addSelectableFields("spec.unschedulable");
    }

    @Override
    public Node withDefaults(Node given) {
        Fields spec = ZeroValues.dropped(given.spec());
        Node node = spec.equals(given.spec()) ? given : given.withSpec(spec);
        Fields status = canonical(node.status(), "capacity", "allocatable");
        if (status.has("capacity")) {
            status = status.withDefault("allocatable", status.object("capacity"));
        } else if (status.has("allocatable")) {
            status = status.with("capacity", status.object("allocatable"));
        }
        Node result = status.equals(node.status()) ? node : node.withStatus(status);
        long created = node.meta().creationTime();
        Condition ready =
                Condition.of(Condition.READY, true, "KubeletReady", "kubelet is posting ready status", created);
        return result.conditions().all().isEmpty() ? result.withCondition(ready) : result;
    }

    @Override
    public void validate(Node node) {
        under("spec", () -> taints(node.spec()));
        for (String key : List.of("capacity", "allocatable")) {
            under("status", () -> inside(node.status(), key, ContainerValidation::notNegative));
        }
    }

    private static void taints(Fields spec) {
        Set<String> taken = new HashSet<>();
        forEach(spec, "taints", taint -> {
            NameRules.qualified("key", taint.string("key", ""));
            NameRules.labelValue("value", taint.string("value", ""));
            if (!taken.add(taint.get("key") + ":" + Validation.text(taint, "effect"))) {
                throw invalid("", taint, "taints must be unique by key and effect pair");
            }
        });
    }

    @Override
    public boolean sameContent(Node before, Node after) {
        return before.spec().equals(after.spec()) && before.allocatable().equals(after.allocatable());
    }

    @Override
    public @Nullable Fields generationFields(Node node) {
        return null;
    }

    @Override
    public String fieldValue(Node node, String field) {
        return Boolean.toString(node.isUnschedulable());
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.of("Status", row -> Columns.status((Node) row.object())),
                Column.of(
                        "Roles",
                        row -> Column.joined(row.object().labels().keys().stream()
                                .filter(key -> key.startsWith(ROLE))
                                .map(key -> key.substring(ROLE.length()))
                                .sorted())),
                Column.AGE,
                Column.text("Version", "status.nodeInfo.kubeletVersion", ""),
                Column.text("Internal-IP", "status.addresses[?(@.type=='InternalIP')].address", Column.NONE)
                        .wide(),
                Column.text("External-IP", "status.addresses[?(@.type=='ExternalIP')].address", Column.NONE)
                        .wide(),
                Column.text("OS-Image", "status.nodeInfo.osImage", "<unknown>").wide(),
                Column.text("Kernel-Version", "status.nodeInfo.kernelVersion", "<unknown>")
                        .wide(),
                Column.text("Container-Runtime", "status.nodeInfo.containerRuntimeVersion", "<unknown>")
                        .wide());
    }
}
