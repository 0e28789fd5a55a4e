package io.towtank.core.api.patch;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.KindRules;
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
public final class ManagedFields {
    private static final String APPLY = "Apply";
    private static final String UPDATE = "Update";
    private static final String CONTROLLERS = "kube-controller-manager";
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    private static final int CONFLICTS_NAMED = 50;

    private final Writer writer;
    private final MergeRules root;
    private final Fields before;
    private final long now;
    private final Map<Manager, Owned> entries = new LinkedHashMap<>();

    /** Who writes, and through which path. */
    public record Writer(String manager, String apiVersion, String subresource, boolean force) {}

    private record Manager(String name, String operation, String subresource) {}

    private record Owned(String apiVersion, String time, Set<List<String>> paths) {}

    /** The object before the write is empty if the write creates it. */
    public ManagedFields(KindRules<?> kind, Writer writer, Fields before, long now) {
        this.writer = writer;
        this.root = MergeRules.of(kind);
        this.before = before;
        this.now = now;
        takeEntriesOf(before);
    }

    /** A client may rewrite the entries with an update, and clear them with a list of one empty entry. */
    public void takeEntriesOf(Fields object) {
        List<Fields> given = object.object("metadata").objects("managedFields");
        if (given.isEmpty() || (!entries.isEmpty() && !writer.subresource().isEmpty())) {
            return;
        }
        entries.clear();
        for (Fields entry : given) {
            entries.put(
                    new Manager(
                            entry.string("manager", ""),
                            entry.string("operation", UPDATE),
                            entry.string("subresource", "")),
                    new Owned(
                            entry.string("apiVersion", ""),
                            entry.string("time", ""),
                            FieldSets.fromFields(entry.object("fieldsV1"))));
        }
    }

    /** The simulation's components keep no entries, so the owned fields that they have changed are booked here. */
    public void creditControllers(Fields lastWritten) {
        Set<List<String>> taken = FieldSets.changed(root, lastWritten, before);
        taken.removeIf(path -> entries.entrySet().stream()
                .noneMatch(each -> !each.getKey().name().equals(CONTROLLERS)
                        && each.getValue().paths().contains(path)));
        take(new Manager(CONTROLLERS, UPDATE, ""), taken);
    }

    /** The object with what is applied, and without what this manager alone had applied and now leaves out. */
    public Fields merged(Fields applied) {
        Owned earlier = entries.get(self(APPLY));
        Fields merged = withLastApplied((Fields) FieldSets.merge(root, before, applied), applied);
        if (earlier == null) {
            return merged;
        }
        Set<List<String>> owned = new LinkedHashSet<>(FieldSets.stated(root, applied));
        entries.forEach((manager, entry) -> {
            if (!manager.equals(self(APPLY))) {
                owned.addAll(entry.paths());
            }
        });
        return FieldSets.without(root, merged, earlier.paths(), owned);
    }

    public List<Fields> afterUpdate(Fields after) {
        Set<List<String>> changed = FieldSets.changed(root, before, after);
        if (before.isEmpty() && root.kind().subresources().contains("status")) {
            changed.removeIf(path -> path.get(0).equals("f:status"));
        }
        take(self(UPDATE), changed);
        return entries(after);
    }

    /** Throws a conflict if the apply changes what another manager owns, unless it is forced. */
    public List<Fields> afterApply(Fields applied, Fields after) {
        Set<List<String>> stated = new LinkedHashSet<>(FieldSets.stated(root, applied));
        Set<List<String>> changed = FieldSets.changed(root, before, after);
        // Applying a zero value, such as "paused: false", removes the field.
        changed.addAll(FieldSets.changed(root, after, before));
        changed.retainAll(stated);
        if (!writer.force()) {
            refuseConflicts(changed);
        }
        Owned earlier = entries.get(self(APPLY));
        entries.values().forEach(entry -> entry.paths().removeAll(changed));
        String time = earlier != null && after.equals(before) ? earlier.time() : Times.format(now);
        entries.put(self(APPLY), new Owned(writer.apiVersion(), time, stated));
        // A Secret's stringData is never stored, but stays its applier's.
        return entries(after.with("stringData", applied.get("stringData")));
    }

    /** kubectl's annotation is kept true, so that one can go back to applying on the client's side. */
    private Fields withLastApplied(Fields merged, Fields applied) {
        if (!writer.manager().equals("kubectl")
                || !writer.subresource().isEmpty()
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
        for (Map.Entry<Manager, Owned> each : entries.entrySet()) {
            Manager other = each.getKey();
            // kubectl may go over from its own client-side apply.
            if (other.equals(self(APPLY))
                    || (writer.manager().equals("kubectl") && other.name().equals("kubectl-client-side-apply"))) {
                continue;
            }
            List<String> paths = changed.stream()
                    .filter(each.getValue().paths()::contains)
                    .map(FieldSets::text)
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
            entries.values().forEach(entry -> entry.paths().removeAll(paths));
            Owned earlier = entries.get(taker);
            Set<List<String>> all = new LinkedHashSet<>(earlier == null ? List.of() : earlier.paths());
            all.addAll(paths);
            entries.put(taker, new Owned(writer.apiVersion(), Times.format(now), all));
        }
    }

    private List<Fields> entries(Fields after) {
        Set<List<String>> present = FieldSets.all(root, after);
        List<Fields> written = new ArrayList<>();
        entries.forEach((manager, entry) -> {
            entry.paths().retainAll(present);
            if (!entry.paths().isEmpty()) {
                written.add(Fields.of("manager", manager.name(), "operation", manager.operation())
                        .with("apiVersion", entry.apiVersion())
                        .withUnlessZero("time", entry.time())
                        .with("fieldsType", "FieldsV1")
                        .with("fieldsV1", FieldSets.toFields(entry.paths()))
                        .withUnlessZero("subresource", manager.subresource()));
            }
        });
        return written;
    }

    private Manager self(String operation) {
        return new Manager(writer.manager(), operation, writer.subresource());
    }
}
