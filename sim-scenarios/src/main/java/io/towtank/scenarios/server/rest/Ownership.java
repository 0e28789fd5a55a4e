package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** An object's {@code managedFields} through one write: who owns which field, and so what an apply may change. */
final class Ownership {
    private static final String APPLY = "Apply";
    private static final String UPDATE = "Update";
    private static final String CONTROLLERS = "kube-controller-manager";
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    private static final int CONFLICTS_NAMED = 50;

    private final ApiRequest request;
    private final RequestScope target;
    private final MergeRules root;
    private final Fields before;
    private final long now;
    private final Map<Manager, Share> shares = new LinkedHashMap<>();

    private record Manager(String name, String operation, String subresource) {}

    private record Share(String apiVersion, String time, Set<List<String>> paths) {}

    /** The object before the write is empty if the write creates it. */
    Ownership(ApiRequest request, RequestScope target, Fields before, long now) {
        this.request = request;
        this.target = target;
        this.root = MergeRules.of(target.resource());
        this.before = before;
        this.now = now;
        takeEntriesOf(before);
    }

    /** A client may rewrite the entries with an update, and clear them with a list of one empty entry. */
    void takeEntriesOf(Fields object) {
        List<Fields> entries = object.object("metadata").objects("managedFields");
        if (entries.isEmpty() || (!shares.isEmpty() && !target.subresource().isEmpty())) {
            return;
        }
        shares.clear();
        for (Fields entry : entries) {
            shares.put(
                    new Manager(
                            entry.string("manager", ""),
                            entry.string("operation", UPDATE),
                            entry.string("subresource", "")),
                    new Share(
                            entry.string("apiVersion", ""),
                            entry.string("time", ""),
                            FieldPaths.fromFields(entry.object("fieldsV1"))));
        }
    }

    /** The simulation's components keep no entries, so the owned fields that they have changed are booked here. */
    void creditControllers(Fields lastWritten) {
        Set<List<String>> taken = FieldPaths.changed(root, lastWritten, before);
        taken.removeIf(path -> shares.entrySet().stream()
                .noneMatch(each -> !each.getKey().name().equals(CONTROLLERS)
                        && each.getValue().paths().contains(path)));
        take(new Manager(CONTROLLERS, UPDATE, ""), taken);
    }

    /** The object with what is applied, and without what this manager alone had applied and now leaves out. */
    Fields merged(Fields applied) {
        Share earlier = shares.get(self(APPLY));
        Fields merged = withLastApplied((Fields) FieldPaths.merge(root, before, applied), applied);
        if (earlier == null) {
            return merged;
        }
        Set<List<String>> owned = new LinkedHashSet<>(FieldPaths.stated(root, applied));
        shares.forEach((manager, share) -> {
            if (!manager.equals(self(APPLY))) {
                owned.addAll(share.paths());
            }
        });
        return FieldPaths.without(root, merged, earlier.paths(), owned);
    }

    List<Fields> afterUpdate(Fields after) {
        Set<List<String>> changed = FieldPaths.changed(root, before, after);
        if (before.isEmpty() && target.resource().has("status")) {
            changed.removeIf(path -> path.get(0).equals("f:status"));
        }
        take(self(UPDATE), changed);
        return entries(after);
    }

    /** Throws a conflict if the apply changes what another manager owns, unless it is forced. */
    List<Fields> afterApply(Fields applied, Fields after) {
        Set<List<String>> stated = new LinkedHashSet<>(FieldPaths.stated(root, applied));
        Set<List<String>> changed = FieldPaths.changed(root, before, after);
        // Applying a zero value, such as "paused: false", removes the field.
        changed.addAll(FieldPaths.changed(root, after, before));
        changed.retainAll(stated);
        if (!request.flag("force")) {
            refuseConflicts(changed);
        }
        Share earlier = shares.get(self(APPLY));
        shares.values().forEach(share -> share.paths().removeAll(changed));
        String time = earlier != null && after.equals(before) ? earlier.time() : Times.format(now);
        shares.put(self(APPLY), new Share(target.resource().apiVersion(), time, stated));
        // A Secret's stringData is never stored, but stays its applier's.
        return entries(after.with("stringData", applied.get("stringData")));
    }

    /** kubectl's annotation is kept true, so that one can go back to applying on the client's side. */
    private Fields withLastApplied(Fields merged, Fields applied) {
        if (!request.manager().equals("kubectl")
                || !target.subresource().isEmpty()
                || !before.object("metadata").object("annotations").has(LAST_APPLIED)
                || applied.object("metadata").object("annotations").has(LAST_APPLIED)) {
            return merged;
        }
        return merged.edit(
                "metadata",
                metadata -> metadata.edit("annotations", all -> all.with(LAST_APPLIED, Json.text(applied) + "\n")));
    }

    private void refuseConflicts(Set<List<String>> changed) {
        List<String> conflicts = new ArrayList<>();
        int count = 0;
        for (Map.Entry<Manager, Share> each : shares.entrySet()) {
            Manager other = each.getKey();
            // kubectl may go over from its own client-side apply.
            if (other.equals(self(APPLY))
                    || (request.manager().equals("kubectl") && other.name().equals("kubectl-client-side-apply"))) {
                continue;
            }
            List<String> paths = changed.stream()
                    .filter(each.getValue().paths()::contains)
                    .map(FieldPaths::text)
                    .toList();
            String who = "\"" + other.name() + "\""
                    + (other.subresource().isEmpty() ? "" : " with subresource \"" + other.subresource() + "\"")
                    + (other.operation().equals(UPDATE)
                            ? " using " + each.getValue().apiVersion()
                            : "");
            count += paths.size();
            if (paths.size() == 1) {
                conflicts.add("conflict with " + who + ": " + paths.get(0));
            } else if (!paths.isEmpty()) {
                conflicts.add("conflicts with " + who + ":"
                        + paths.stream()
                                .limit(CONFLICTS_NAMED)
                                .map(path -> "\n- " + path)
                                .collect(Collectors.joining()));
            }
        }
        if (count > 0) {
            throw new ApiException(
                    409,
                    "Conflict",
                    "Apply failed with " + count + (count == 1 ? " conflict: " : " conflicts: ")
                            + String.join("\n", conflicts));
        }
    }

    private void take(Manager taker, Set<List<String>> paths) {
        if (!paths.isEmpty()) {
            shares.values().forEach(share -> share.paths().removeAll(paths));
            Share earlier = shares.get(taker);
            Set<List<String>> all = new LinkedHashSet<>(earlier == null ? List.of() : earlier.paths());
            all.addAll(paths);
            shares.put(taker, new Share(target.resource().apiVersion(), Times.format(now), all));
        }
    }

    private List<Fields> entries(Fields after) {
        Set<List<String>> present = FieldPaths.all(root, after);
        List<Fields> entries = new ArrayList<>();
        shares.forEach((manager, share) -> {
            share.paths().retainAll(present);
            if (!share.paths().isEmpty()) {
                entries.add(Fields.of(
                                "manager",
                                manager.name(),
                                "operation",
                                manager.operation(),
                                "apiVersion",
                                share.apiVersion())
                        .withUnlessZero("time", share.time())
                        .with("fieldsType", "FieldsV1")
                        .with("fieldsV1", FieldPaths.toFields(share.paths()))
                        .withUnlessZero("subresource", manager.subresource()));
            }
        });
        return entries;
    }

    private Manager self(String operation) {
        return new Manager(request.manager(), operation, target.subresource());
    }
}
