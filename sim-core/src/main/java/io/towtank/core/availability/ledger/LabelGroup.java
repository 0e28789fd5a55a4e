package io.towtank.core.availability.ledger;

import io.towtank.core.model.Labels;
import io.towtank.core.model.LinkedBag;
import java.util.ArrayList;
import java.util.List;

/** The pods and pod templates of one namespace that have the same labels, and so the same Services. */
final class LabelGroup {
    final Labels labels;
    final LinkedBag<TrackedPod> pods = new LinkedBag<>();
    final List<TrackedWorkload> templateOf = new ArrayList<>(0);
    final List<TrackedService> services = new ArrayList<>(0);
    private final List<TrackedLoad> loads = new ArrayList<>(0);
    private int serving;
    private int active;
    private int templates;
    private int wantedByTemplates;

    LabelGroup(Labels labels) {
        this.labels = labels;
    }

    void addPods(int moreServing, int moreActive) {
        serving += moreServing;
        active += moreActive;
        for (int i = 0; i < services.size(); i++) {
            TrackedService service = services.get(i);
            service.servingPods += moreServing;
            service.activePods += moreActive;
        }
    }

    void addTemplates(int more, int moreWanted) {
        templates += more;
        wantedByTemplates += moreWanted;
        for (TrackedService service : services) {
            service.templates += more;
            service.wantedByTemplates += moreWanted;
        }
    }

    void addLoad(TrackedLoad load) {
        if (!loads.contains(load)) {
            loads.add(load);
            services.forEach(service -> service.addLoad(load));
        }
    }

    void join(TrackedService service) {
        services.add(service);
        service.groups.add(this);
        loads.forEach(service::addLoad);
        addTo(service, 1);
    }

    void leave(TrackedService service) {
        services.remove(service);
        service.groups.remove(this);
        addTo(service, -1);
    }

    private void addTo(TrackedService service, int sign) {
        service.servingPods += sign * serving;
        service.activePods += sign * active;
        service.templates += sign * templates;
        service.wantedByTemplates += sign * wantedByTemplates;
    }

    boolean isEmpty() {
        return pods.isEmpty() && templates == 0;
    }
}
