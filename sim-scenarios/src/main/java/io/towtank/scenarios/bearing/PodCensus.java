package io.towtank.scenarios.bearing;

import io.towtank.core.Simulation;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.rules.ScaleTarget;
import io.towtank.core.availability.Workloads;
import io.towtank.core.journal.Change;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which pods each workload has, had or would make, as far as a run still knows. */
final class PodCensus {
    record Member(Key<?> source, Labels labels, Key<?> workload) {}

    final List<Member> members = new ArrayList<>();
    private final ApiServer server;
    private final Kinds kinds;
    private final Set<Key<?>> workloads = new HashSet<>();
    /** The workload of each pod, and the workloads that use each claim. */
    private final Map<Key<?>, Set<Key<?>>> users = new HashMap<>();

    PodCensus(Simulation simulation) {
        this.server = simulation.server();
        this.kinds = simulation.service(Kinds.class);
        server.list(Kind.POD).forEach(this::add);
        for (Change removal : simulation.journal().removals()) {
            if (removal.object() instanceof Pod pod) {
                add(pod);
            }
        }
        for (Kind<Unstructured> kind : WorkloadTemplate.KINDS) {
            for (Unstructured workload : server.list(kind)) {
                WorkloadTemplate template = WorkloadTemplate.of(workload);
                if (template != null) {
                    add(new Member(workload.key(), template.labels(), Workloads.of(server, workload)));
                }
            }
        }
    }

    private void add(Pod pod) {
        Key<?> workload = Workloads.of(server, pod);
        add(new Member(pod.key(), pod.labels(), workload));
        users.put(pod.key(), Set.of(workload));
        for (String claim : pod.claimNames()) {
            users.computeIfAbsent(Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), claim), none -> new HashSet<>())
                    .add(workload);
        }
    }

    private void add(Member member) {
        members.add(member);
        workloads.add(member.workload());
    }

    boolean hasPods(Key<?> workload) {
        return workloads.contains(workload);
    }

    /** The object, and the workloads that it belongs to, scales or holds data for. */
    Set<Key<?>> around(Key<?> key) {
        Set<Key<?>> around = new HashSet<>(users.getOrDefault(key, Set.of()));
        around.add(key);
        around.add(Workloads.of(server, key));
        if (key.kind().equals(Kind.HORIZONTAL_POD_AUTOSCALER) && server.get(key) instanceof Unstructured autoscaler) {
            around.add(ScaleTarget.of(autoscaler).key(kinds));
        }
        return around;
    }
}
