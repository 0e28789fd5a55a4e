package io.towtank.core.gaps;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Release;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Journal;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.function.Predicate;

/** Looks at each object when it is created, and when what it asks for changes. */
public final class GapScanner {
    private final Predicate<Kind<?>> isActedOn;
    private final Operators operators;
    private final AddOns addOns;
    private final ObjectGaps objects;
    private final DeviceGaps devices;
    private final ReleaseGaps releases;

    private GapScanner(ApiServer server, ActorContext reporter, Predicate<Kind<?>> isActedOn) {
        this.isActedOn = isActedOn;
        Kinds kinds = reporter.service(Kinds.class);
        this.operators = new Operators(server, kinds, reporter, isActedOn);
        this.addOns = new AddOns(server, reporter);
        this.objects = new ObjectGaps(server, kinds, reporter);
        this.devices = new DeviceGaps(server, reporter);
        this.releases = new ReleaseGaps(reporter.service(Release.class), server, reporter);
    }

    /** Looks at the objects that are there, and then follows the journal. A kind that is acted on is no gap. */
    public static void start(ApiServer server, Journal journal, ActorContext reporter, Predicate<Kind<?>> isActedOn) {
        GapScanner scanner = new GapScanner(server, reporter, isActedOn);
        server.kinds().forEach(kind -> server.list(kind).forEach(object -> scanner.look(object, true)));
        journal.subscribe(entry -> {
            if (entry instanceof Change change) {
                scanner.see(change);
            }
        });
    }

    private void see(Change change) {
        ApiObject before = change.before();
        ApiObject after = change.after();
        if (after != null
                && !after.kind().equals(Kind.ENDPOINT_SLICE)
                && (before == null || asksForOther(before, after))) {
            look(after, false);
        }
    }

    private static boolean asksForOther(ApiObject before, ApiObject after) {
        return !before.meta().owners().equals(after.meta().owners())
                || (before instanceof Unstructured old
                        && after instanceof Unstructured now
                        && (old.meta().generation() != now.meta().generation()
                                || !old.labels().equals(now.labels())));
    }

    private void look(ApiObject object, boolean given) {
        operators.noteOwners(object, given);
        if (object instanceof Pod pod) {

            if (pod.isBound()) {
                devices.inBoundPod(pod);
                addOns.inBoundPod(pod);
            }
        } else if (object instanceof Unstructured other && !isActedOn.test(other.kind()) && !addOns.inResource(other)) {
            objects.inResource(other);
            devices.inResource(other);
            operators.inResource(other);
        }
        if (object instanceof Node node) {
            releases.inNode(node);
        } else if (object instanceof Unstructured other) {
            releases.inResource(other);
        }
        WorkloadTemplate template = WorkloadTemplate.of(object);
        if (template != null) {
            addOns.inTemplate(template);
            devices.inTemplate(template);
            releases.inTemplate(template);
        }
    }
}
