package io.towtank.plugins.controllers.statefulset;

import io.towtank.core.api.Call;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Revision;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Makes and deletes a StatefulSet's pods, each with the name, host name and volumes of its ordinal. */
final class StatefulPods {
    private StatefulPods() {}

    static Pod podOf(Unstructured set, Revision revision, int ordinal) {
        Pod pod = revision.podOf(set);
        String name = set.name() + "-" + ordinal;
        Labels labels = pod.labels()
                .with("statefulset.kubernetes.io/pod-name", name)
                .with("apps.kubernetes.io/pod-index", Integer.toString(ordinal));
        List<Fields> volumes = new ArrayList<>();
        List<Fields> others = new ArrayList<>(pod.specFields().objects("volumes"));
        for (Fields template : VolumeClaims.templates(set)) {
            String volume = VolumeClaims.nameOf(template);
            volumes.add(
                    Fields.of("name", volume, "persistentVolumeClaim", Fields.of("claimName", volume + "-" + name)));
            others.removeIf(other -> volume.equals(other.get("name")));
        }
        volumes.addAll(others);
        Fields spec = pod.specFields()
                .with("hostname", name)
                .withUnlessZero("subdomain", set.spec().get("serviceName"))
                .withUnlessZero("volumes", volumes);
        return pod.withMeta(pod.meta().withName(set.namespace(), name).withLabels(labels))
                .withSpec(spec);
    }

    static Call<?> create(Sync sync, Pod pod) {
        return tell(sync, sync.api().create(pod), "Create", pod.name());
    }

    static Call<?> delete(Sync sync, Pod pod) {
        String name = pod.name();
        Key<?> set = sync.owner().key();
        if (pod.phase() == Phase.FAILED) {
            sync.warning("RecreatingFailedPod", () -> "StatefulSet " + set + " is recreating failed Pod " + name);
        } else if (pod.phase() == Phase.SUCCEEDED) {
            sync.normal(
                    "RecreatingTerminatedPod", () -> "StatefulSet " + set + " is recreating terminated Pod " + name);
        }
        return tell(sync, sync.api().delete(pod), "Delete", name);
    }

    private static Call<?> tell(Sync sync, Call<? extends ApiObject> call, String verb, String pod) {
        String set = sync.owner().name();
        Supplier<String> what = () -> verb.toLowerCase(Locale.ROOT) + " Pod " + pod + " in StatefulSet " + set;
        return sync.expect(call).then(reply -> {
            if (reply.isOk()) {
                sync.normal("Successful" + verb, () -> what.get() + " successful");
            } else if (!reply.refusal().reason().equals("AlreadyExists")) {
                sync.warning(
                        "Failed" + verb,
                        () -> what.get() + " failed error: " + reply.refusal().getMessage());
            }
        });
    }
}
