package io.towtank.scenarios.checks;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Availability;
import io.towtank.core.availability.Outage;
import io.towtank.core.engine.Timer;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.WorkloadTemplate;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Names;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code downtime}: a workload or Service has been down for at most {@code max} nanoseconds in all, and has served if
 * it wants pods.
 *
 * @param target {@code null} for each workload and Service
 */
record DowntimeCheck(@Nullable Target target, String namespace, long max) implements Check {
    static final CheckKind KIND = new CheckKind(
            Form.EMPTY
                    .required(
                            "downtime",
                            Types.text("(all|[^/]+/[^/]+)", "KIND/NAME, such as deployment/web, or all"),
                            "This workload or Service, KIND/NAME, has been down for at most `max`. `all` stands for each of them.")
                    .field("namespace", Types.TEXT, "Its namespace. By default that is default, and with `all` any.")
                    .required("max", Types.DURATION, "The most that its outages may add up to."),
            DowntimeCheck::read);

    static final String ALL = "all";

    private static final int MOST_NAMED = 3;
    private static final List<Kind<?>> BUILT_IN_KINDS = Stream.<Kind<?>>concat(
                    WorkloadTemplate.KINDS.stream(), Stream.of(Kind.POD, Kind.SERVICE))
            .toList();

    static Check read(Input check) {
        Input subject = check.get("downtime");
        String namespace = check.get("namespace").string("");
        return new DowntimeCheck(
                subject.string().equals(ALL) ? null : Target.named(subject, namespace),
                namespace,
                check.get("max").duration());
    }

    @Override
    public String expected() {
        return (max == 0 ? "no" : "at most " + Durations.format(max) + " of") + " downtime of "
                + (target == null ? "any workload or Service" : target.kind() + "/" + target.name())
                + (namespace.isEmpty() ? "" : " in " + namespace);
    }

    @Override
    public boolean isUpperBound() {
        return true;
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        Key<?> key = null;
        if (target != null) {
            Kind<?> kind = target.verify(roster);
            key = (Kind.builtIn().contains(kind) ? target.verify(roster, BUILT_IN_KINDS) : kind)
                    .key(namespace, target.name());
        }
        Clocks clocks = new Clocks(roster, key, subscription);
        clocks.covered().forEach(clocks::see);
        subscription.followAccount(key, clocks::see);
        subscription.wake();
        return clocks;
    }

    private final class Clocks implements Probe {
        private final Roster roster;
        private final Subscription subscription;
        private final ActorContext world;
        private final Availability availability;
        private final @Nullable Key<?> key;

        /** The downtime from before the check's {@code from}. */
        private final Map<Account, Long> forgiven = new HashMap<>();

        private final Map<Account, Timer> alarms = new HashMap<>();
        private final Set<Account> overdue = new LinkedHashSet<>();
        private final Set<Account> neverServed = new LinkedHashSet<>();
        private @Nullable Account latest;
        private boolean changed;

        Clocks(Roster roster, @Nullable Key<?> key, Subscription subscription) {
            this.subscription = subscription;
            this.roster = roster;
            this.world = roster.simulation().world();
            this.availability = roster.simulation().availability();
            this.key = key;
        }

        private boolean covers(Account account) {
            return key != null
                    ? key.equals(account.key())
                    : namespace.isEmpty() || namespace.equals(account.key().namespace());
        }

        List<Account> covered() {
            return key != null
                    ? Stream.ofNullable(availability.of(key)).toList()
                    : availability.accounts().stream().filter(this::covers).toList();
        }

        @Override
        public void startAsking() {
            subscription.wake();
            overdue.clear();
            for (Account account : covered()) {
                if (!account.downtime().isZero()) {
                    forgiven.put(account, account.downtime().toNanos());
                    cancelAlarm(account);
                    see(account);
                }
            }
        }

        /** The alarm is work, so that a run does not settle, and pass, while something stays down. */
        void see(Account account) {
            if (!covers(account)) {
                return;
            }
            changed |= latest == null;
            latest = account;
            // Charts bring Services for pods that a cluster need not have, so only a named one fails for that.
            boolean mustServe = key != null || !account.key().kind().equals(Kind.SERVICE);
            boolean awaited = mustServe && account.wanted() > 0 && !account.hasServed();
            changed |= awaited ? neverServed.add(account) : neverServed.remove(account);
            if (!account.isDown() && downtime(account) <= max) {
                cancelAlarm(account);
            } else if (!overdue.contains(account) && !alarms.containsKey(account)) {
                alarms.put(account, world.at(world.now() + max - downtime(account) + 1, () -> ring(account)));
            }
        }

        private void cancelAlarm(Account account) {
            Timer alarm = alarms.remove(account);
            if (alarm != null) {
                alarm.cancel();
            }
        }

        /** Nothing else happens when the time is up, and a check is asked only when the journal grows. */
        private void ring(Account account) {
            alarms.remove(account);
            overdue.add(account);
            changed = true;
            subscription.wake();
            List<Outage> outages = account.outages();
            world.setCause(outages.get(outages.size() - 1).cause().id());
            world.note(
                    account.key(),
                    () -> max == 0 ? "is down" : "has been down for " + Durations.format(max) + " in all");
        }

        private long downtime(Account account) {
            return account.downtime().toNanos() - forgiven.getOrDefault(account, 0L);
        }

        @Override
        public boolean observe(Entry entry) {
            boolean result = changed;
            changed = false;
            return result;
        }

        @Override
        public boolean holds() {
            return overdue.isEmpty() && neverServed.isEmpty() && (key == null || latest != null);
        }

        @Override
        public boolean isCounting() {
            return !alarms.isEmpty();
        }

        @Override
        public boolean isWarmingUp() {
            return overdue.isEmpty();
        }

        private List<Account> culprits() {
            return Stream.concat(overdue.stream(), neverServed.stream()).toList();
        }

        @Override
        public long excess() {
            return holds() ? 0 : Math.max(1, overdue.size() + neverServed.size());
        }

        @Override
        public String found() {
            List<Account> culprits = culprits();
            if (!culprits.isEmpty()) {
                return culprits.stream().limit(MOST_NAMED).map(this::describe).collect(Collectors.joining(", "))
                        + (culprits.size() > MOST_NAMED ? " and " + (culprits.size() - MOST_NAMED) + " more" : "");
            }
            if (key == null) {
                return "none beyond that";
            }
            return latest == null
                    ? "no such workload or Service as " + Names.of(key)
                    : Durations.format(downtime(latest));
        }

        private String describe(Account account) {
            if (!account.hasServed()) {
                return account.name() + " never served";
            }
            List<Outage> outages = account.outages();
            return account.name() + " down "
                    + (downtime(account) > max + 1
                            ? "for " + Durations.format(downtime(account))
                            : (max == 0 ? "" : "for longer, last ") + "from "
                                    + Durations.format(outages.get(outages.size() - 1)
                                            .from()
                                            .toNanos()));
        }

        @Override
        public List<ApiObject> witnesses() {
            Set<ApiObject> all = new LinkedHashSet<>();
            for (Account account : culprits()) {
                List<Pod> pods = new ArrayList<>(availability.podsOf(account.key()));
                pods.sort(Comparator.comparing(availability::serves));
                all.addAll(pods);
                ApiObject object = roster.simulation().server().get(account.key());
                if (object != null) {
                    all.add(object);
                }
            }
            return List.copyOf(all);
        }

        @Override
        public List<Key<?>> unserved() {
            return availability.accounts().stream()
                    .filter(account -> covers(account) && account.wanted() > 0 && !account.hasServed())
                    .<Key<?>>map(Account::key)
                    .toList();
        }

        @Override
        public Optional<String> doubt() {
            if (latest != null) {
                return Optional.empty();
            }
            if (key == null) {
                return Optional.of("downtime had no workload or Service to follow in the whole run");
            }
            return Optional.of(
                    roster.simulation().server().get(key) == null
                            ? Names.of(key) + " never existed: " + roster.unknown(key)
                            : Names.of(key) + " is no workload of its own, and no Service with a selector");
        }
    }
}
