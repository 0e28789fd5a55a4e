package io.towtank.scenarios.traces;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import java.util.Iterator;
import java.util.function.LongConsumer;

/** Creates each pod at its moment. Only the next one has a timer, so a long trace costs no more than a short one. */
final class Feeder {
    private static final int FORBIDDEN = 403;

    private final ApiServer server;
    private final ActorContext context;
    private final Iterator<Arrival> arrivals;
    private final LongConsumer lastsUntil;
    private boolean refused;

    Feeder(ApiServer server, ActorContext context, Iterator<Arrival> arrivals, LongConsumer lastsUntil) {
        this.server = server;
        this.context = context;
        this.arrivals = arrivals;
        this.lastsUntil = lastsUntil;
    }

    void awaitNext() {
        if (arrivals.hasNext()) {
            Arrival next = arrivals.next();
            lastsUntil.accept(next.at());
            context.at(context.startTime() + next.at(), () -> {
                // No arrival is the cause of the one after it.
                awaitNext();
                create(next);
            });
        }
    }

    private void create(Arrival arrival) {
        Pod model = arrival.model();
        Meta meta = model.meta().withName(model.namespace(), arrival.name());
        if (arrival.runFor() != Arrival.FOR_EVER) {
            meta = meta.withAnnotation("towtank/run-for", Durations.format(arrival.runFor()));
        }
        Pod created;
        try {
            created = server.create(model.withMeta(meta));
        } catch (ApiException refusal) {
            // A quota may refuse one pod and take the next; all else is a mistake in the input.
            if (refusal.code() != FORBIDDEN || !refusal.getMessage().contains("exceeded quota")) {
                throw new BadInputException(arrival.position(), refusal.getMessage());
            }
            Key<Pod> key = Kind.POD.key(model.namespace(), arrival.name());
            context.note(key, refusal::getMessage);
            if (!refused) {
                context.report(Diagnostic.finding(
                                "arrival-dropped",
                                "arrivals over a quota are dropped; the first: " + refusal.getMessage())
                        .at(arrival.position()));
            }
            refused = true;
            return;
        }
        if (arrival.until() != Arrival.FOR_EVER) {
            lastsUntil.accept(arrival.until());
            context.at(context.startTime() + arrival.until(), () -> delete(created));
        } else if (arrival.runFor() != Arrival.FOR_EVER) {
            lastsUntil.accept(arrival.at() + arrival.runFor());
        }
    }

    private void delete(Pod pod) {
        Pod current = server.get(pod.key());
        if (current != null && current.uid().equals(pod.uid())) {
            server.delete(pod.key(), Deletion.DEFAULT);
        }
    }
}
