package io.towtank.scenarios.checks;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.Timer;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code pending}: no pod has now been Pending for longer than {@code max} nanoseconds. */
record PendingCheck(Filter<Pod> filter, long max) implements Check {
    static final CheckKind KIND = new CheckKind(
            Form.EMPTY
                    .required("pending", Filter.PODS, "No such pod has now been Pending for longer than `max`.")
                    .required("max", Types.DURATION, "The longest wait."),
            PendingCheck::read);

    /** A shorter wait at the end of a run is that of a pod that has only just been made, as by a CronJob. */
    private static final long LONGEST_USUAL_WAIT = 10 * Times.MINUTE;

    private record Wait(Pod pod, long since) {}

    static Check read(Input check) {
        Input pods = check.get("pending");
        return new PendingCheck(Filter.identity(pods), check.get("max").duration());
    }

    @Override
    public String expected() {
        return "no pod" + filter.describe() + " Pending for longer than " + Durations.format(max);
    }

    @Override
    public boolean isUpperBound() {
        return true;
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        Waits waits = new Waits(roster.simulation().world(), subscription);
        subscription.follow(Kind.POD, filter.subjects()).forEach(pod -> waits.update(pod, false));
        return waits;
    }

    private final class Waits implements Probe {
        private final ActorContext world;
        private final Subscription subscription;

        /** Both are in the order in which the waits began. */
        private final Map<Key<?>, Wait> inTime = new LinkedHashMap<>();

        private final Map<Key<?>, Pod> overdue = new LinkedHashMap<>();
        private final Sightings<Pod> sightings = new Sightings<>(filter, "pod");
        private @Nullable Timer alarm;
        private boolean announcing;

        Waits(ActorContext world, Subscription subscription) {
            this.subscription = subscription;
            this.world = world;
        }

        @Override
        public boolean observe(Entry entry) {
            return entry instanceof Change change
                    ? change.object() instanceof Pod pod && update(pod, change.removed())
                    : announcing;
        }

        boolean update(Pod pod, boolean removed) {
            sightings.see(pod);
            boolean relieved = false;
            if (!filter.matches(pod) || removed || pod.phase() != Phase.PENDING || pod.isTerminating()) {
                inTime.remove(pod.key());
                relieved = overdue.remove(pod.key()) != null;
            } else if (overdue.replace(pod.key(), pod) == null) {
                inTime.merge(pod.key(), new Wait(pod, world.now()), (old, fresh) -> new Wait(pod, old.since()));
            }
            setAlarm();
            return relieved;
        }

        /** The alarm is work, so that a run does not settle, and pass, while a pod's time is still running. */
        private void setAlarm() {
            if (alarm == null && !inTime.isEmpty()) {
                alarm = world.at(oldest().since() + max + 1, this::ring);
            } else if (alarm != null && inTime.isEmpty()) {
                alarm.cancel();
                alarm = null;
            }
        }

        private Wait oldest() {
            return inTime.values().iterator().next();
        }

        /** Nothing else happens when a pod's time is up, and a check is asked only when the journal grows. */
        private void ring() {
            alarm = null;
            while (!inTime.isEmpty() && world.now() - oldest().since() > max) {
                Pod pod = oldest().pod();
                inTime.remove(pod.key());
                overdue.put(pod.key(), pod);
                announcing = true;
                subscription.wake();
                world.setCause(pod.meta().version());
                world.note(pod.key(), () -> "has been Pending for " + Durations.format(max));
                announcing = false;
            }
            setAlarm();
        }

        @Override
        public boolean holds() {
            return overdue.isEmpty();
        }

        @Override
        public boolean isCounting() {
            return !inTime.isEmpty() && world.now() - oldest().since() > LONGEST_USUAL_WAIT;
        }

        @Override
        public long excess() {
            return overdue.size();
        }

        @Override
        public String found() {
            return Integer.toString(overdue.size());
        }

        @Override
        public List<Pod> witnesses() {
            return List.copyOf(overdue.values());
        }

        @Override
        public Optional<String> doubt() {
            return sightings.doubt();
        }
    }
}
