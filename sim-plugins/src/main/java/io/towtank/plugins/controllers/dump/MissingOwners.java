package io.towtank.plugins.controllers.dump;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Creates the controllers and classes that the pods of time 0 name and the files lack, so that pods can be replaced. */
public final class MissingOwners {
    private static final Gap OWNER =
            new Gap("missing-owner", "The controller of a dump's pods is not in the input, and cannot be inferred.");

    private static final List<Kind<Unstructured>> CONTROLLERS =
            List.of(Kind.REPLICA_SET, Kind.DAEMON_SET, Kind.STATEFUL_SET, Kind.JOB, Kind.REPLICATION_CONTROLLER);

    private final ApiServer server;
    private final Map<Key<Unstructured>, List<Pod>> podsByOwner = new LinkedHashMap<>();
    private final Map<String, Integer> made = new TreeMap<>();
    private final Reporter reporter;

    private MissingOwners(ApiServer server, Reporter reporter) {
        this.server = server;
        this.reporter = reporter;
    }

    public static void infer(ApiServer server, Reporter reporter) {
        MissingOwners owners = new MissingOwners(server, reporter);
        server.list(Kind.POD).forEach(owners::look);
        owners.createAll();
        owners.tell();
    }

    private void look(Pod pod) {
        Owner owner = pod.meta().controller();
        if (owner != null && !owner.is(Kind.NODE)) {
            createClassesOf(pod);
        }
        for (int i = 0; owner != null && i < CONTROLLERS.size(); i++) {
            if (owner.is(CONTROLLERS.get(i))) {
                Key<Unstructured> key = CONTROLLERS.get(i).key(pod.namespace(), owner.name());
                if (server.get(key) == null) {
                    podsByOwner.computeIfAbsent(key, same -> new ArrayList<>()).add(pod);
                }
            }
        }
    }

    /** Without the pod's priority and runtime classes, admission would reject its replacement. */
    private void createClassesOf(Pod pod) {
        Fields spec = pod.specFields();
        String priority = spec.string("priorityClassName", "");
        if (!priority.isEmpty() && !priority.startsWith("system-") && lacks(Kind.PRIORITY_CLASS, priority)) {
            Fields body = Fields.of("value", spec.get("priority"), "preemptionPolicy", spec.get("preemptionPolicy"));
            create(Unstructured.of(Kind.PRIORITY_CLASS, Meta.named("", priority), body));
        }
        String runtime = spec.string("runtimeClassName", "");
        if (!runtime.isEmpty() && lacks(Kind.RUNTIME_CLASS, runtime)) {
            Fields overhead = spec.has("overhead") ? Fields.of("podFixed", spec.get("overhead")) : null;
            Fields body = Fields.of("handler", "unknown", "overhead", overhead);
            create(Unstructured.of(Kind.RUNTIME_CLASS, Meta.named("", runtime), body));
        }
    }

    private boolean lacks(Kind<Unstructured> kind, String name) {
        return server.get(kind.key(name)) == null;
    }

    private void createAll() {
        List<OwnedPods> replicas = new ArrayList<>();
        podsByOwner.forEach((key, pods) -> {
            if (pods.stream().noneMatch(Pod::isActive)) {
                // No pod is active, so the owner may want none.
                return;
            }
            OwnedPods siblings = OwnedPods.of(key, pods);
            if (siblings.labels().isEmpty()) {
                giveUp(key, "its pods share no label");
            } else if (key.kind().equals(Kind.REPLICA_SET)) {
                replicas.add(siblings);
            } else {
                Unstructured owner = ownerOf(siblings);
                if (owner == null) {
                    giveUp(key, "its pods are not numbered in a row");
                } else {
                    create(owner);
                }
            }
        });
        if (!replicas.isEmpty()) {
            new MissingReplicaSets(server, this::create).createAll(replicas);
        }
    }

    private @Nullable Unstructured ownerOf(OwnedPods siblings) {
        Kind<Unstructured> kind = siblings.owner().kind();
        if (kind.equals(Kind.DAEMON_SET)) {
            return MissingDaemonSet.of(siblings, server.list(Kind.NODE));
        }
        if (kind.equals(Kind.STATEFUL_SET)) {
            return MissingStatefulSet.of(siblings, server);
        }
        int count = siblings.active().size();
        if (kind.equals(Kind.JOB)) {
            // The Job will count those that have succeeded and still wait to be counted.
            long uncounted = siblings.all().stream()
                    .filter(pod -> pod.isFinished() && !pod.meta().finalizers().isEmpty())
                    .count();
            return siblings.ownerWith(siblings.spec()
                    .with("manualSelector", true)
                    .with("parallelism", count)
                    .with("completions", count + uncounted));
        }
        return siblings.ownerWith(
                siblings.spec().with("selector", siblings.labels()).with("replicas", count));
    }

    private void create(Unstructured object) {
        try {
            server.create(object);
            made.merge(object.kind().name(), 1, Integer::sum);
        } catch (ApiException refusal) {
            giveUp(object.key(), refusal.getMessage());
        }
    }

    private void giveUp(Key<?> key, String why) {
        reporter.report(
                OWNER.about(key, "the files lack it, and it cannot be inferred (" + why + "), so it replaces no pod"));
    }

    private void tell() {
        if (!made.isEmpty()) {
            StringJoiner counts = new StringJoiner(", ");
            made.forEach((kind, count) ->
                    counts.add(count + " " + kind + (count == 1 ? "" : kind.endsWith("s") ? "es" : "s")));
            reporter.finding("inferred", "inferred from their pods, as the files lack them: " + counts);
        }
    }
}
