package io.towtank.plugins.standins;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.availability.Workloads;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A stand-in's pods have no claims, so one that comes back in another zone may have left its real disk behind. */
final class ZoneMoves {
    private static final Gap LEFT_DISK = Gap.hindrance(
            "stand-in-disk",
            "A resource asks for storage, and a pod of its stand-in comes back in another zone, where a zonal disk could not follow.");
    private static final Pattern STORAGE = Pattern.compile("storage|persistence|.*[vV]olumeClaim.*");

    private final ActorContext context;
    private final Map<String, Key<?>> storingByUid = new HashMap<>();
    private final Map<Key<Pod>, String> zones = new HashMap<>();

    ZoneMoves(ActorContext context) {
        this.context = context;
    }

    void follow(Unstructured resource) {
        if (asksForStorage(resource.spec())
                && storingByUid.put(resource.uid(), resource.key()) == null
                && storingByUid.size() == 1) {
            context.view(Kind.POD).onChange(this::podChanged);
        }
    }

    private static boolean asksForStorage(Fields spec) {
        return spec.keys().stream()
                .anyMatch(key -> spec.has(key)
                        && (STORAGE.matcher(key).matches()
                                || (spec.get(key) instanceof Fields inner && asksForStorage(inner))));
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod pod) {
        if (pod == null || !pod.isBound() || (before != null && before.isBound())) {
            return;
        }
        Key<?> resource = storingByUid.get(pod.labels().get(Workloads.STAND_IN));
        Node node = resource == null ? null : context.view(Kind.NODE).get(Kind.NODE.key(pod.nodeName()));
        String zone = node == null ? null : NodeGroup.zoneOf(node);
        String first = zone == null ? null : zones.putIfAbsent(pod.key(), zone);
        if (resource != null && first != null && !first.equals(zone)) {
            context.report(LEFT_DISK.about(
                    resource,
                    "it asks for storage, and its pod " + pod.name()
                            + " has moved to another zone, where a zonal disk could not follow"));
        }
    }
}
