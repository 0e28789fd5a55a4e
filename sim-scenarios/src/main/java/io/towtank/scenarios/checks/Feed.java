package io.towtank.scenarios.checks;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.SelectorIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows each entry of the journal to the probes that it concerns, in the order in which they subscribed. */
public final class Feed {
    private static final Comparator<Subscription> IN_ORDER = Comparator.comparingInt(each -> each.order);

    enum KindClass {
        POD,
        NODE,
        OTHER;

        static KindClass of(Kind<?> kind) {
            return kind.equals(Kind.POD) ? POD : kind.equals(Kind.NODE) ? NODE : OTHER;
        }
    }

    private final Simulation simulation;
    /** By namespace and then by name, either of which is empty for any. */
    private final Map<KindClass, Map<String, Map<String, SelectorIndex<Subscription>>>> forChanges = new HashMap<>();

    private final Map<Key<?>, Set<Subscription>> forObject = new HashMap<>();
    private final Map<Key<?>, Set<Subscription>> forAccount = new HashMap<>();
    private final Set<Subscription> forAnyAccount = new LinkedHashSet<>();
    private final Map<String, List<Subscription>> forReason = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Subscription> forNotes = new ArrayList<>();
    private final Map<String, NodeDomains> domains = new LinkedHashMap<>();
    /** The objects that are there before the run, by kind and field, and then by the field's value. */
    private final Map<List<Object>, Map<String, List<ApiObject>>> present = new HashMap<>();

    private List<Subscription> due = new ArrayList<>();
    private int subscriptions;

    public Feed(Simulation simulation) {
        this.simulation = simulation;
    }

    public Subscription subscribe(Consumer<Entry> observer) {
        return new Subscription(this, subscriptions++, observer);
    }

    /** Call it once all probes have been made. */
    public void start() {
        present.clear();
        if (subscriptions > 0) {
            simulation.journal().subscribe(this::show);
        }
    }

    void addForChanges(Subscription subscription, KindClass kinds, Subjects subjects) {
        forChanges
                .computeIfAbsent(kinds, absent -> new HashMap<>())
                .computeIfAbsent(subjects.namespace(), absent -> new HashMap<>())
                .computeIfAbsent(subjects.name(), absent -> new SelectorIndex<>())
                .put(subscription, subjects.selector());
    }

    void addForObject(Subscription subscription, Key<?> key) {
        forObject.computeIfAbsent(key, absent -> new LinkedHashSet<>(2)).add(subscription);
    }

    void addForEvents(Subscription subscription, String reason) {
        forReason.computeIfAbsent(reason, absent -> new ArrayList<>()).add(subscription);
    }

    void addForNotes(Subscription subscription) {
        forNotes.add(subscription);
    }

    void addForAccount(Subscription subscription, @Nullable Key<?> key) {
        if (forAccount.isEmpty() && forAnyAccount.isEmpty()) {
            simulation.availability().subscribe(this::accountChanged);
        }
        (key == null ? forAnyAccount : forAccount.computeIfAbsent(key, absent -> new LinkedHashSet<>(2)))
                .add(subscription);
    }

    NodeDomains domains(Subscription subscription, String topologyKey) {
        NodeDomains shared = domains.computeIfAbsent(
                topologyKey, key -> new NodeDomains(key, simulation.server().list(Kind.NODE)));
        shared.subscribers.add(subscription);
        return shared;
    }

    /** The objects, oldest first, that have one of the values that the subjects require. */
    <T extends ApiObject> List<T> present(Kind<T> kind, Subjects subjects) {
        List<ApiObject> fewest = having(kind, "", "", object -> "");
        for (Requirement required : subjects.selector().requirements()) {
            if (required.operator() == Requirement.Operator.IN
                    && required.values().size() == 1) {
                fewest = shorter(
                        fewest,
                        having(
                                kind,
                                "label " + required.key(),
                                required.values().get(0),
                                object -> object.labels().get(required.key())));
            }
        }
        if (!subjects.namespace().isEmpty()) {
            fewest = shorter(fewest, having(kind, "namespace", subjects.namespace(), ApiObject::namespace));
        }
        if (!subjects.name().isEmpty()) {
            fewest = shorter(fewest, having(kind, "name", subjects.name(), ApiObject::name));
        }
        return fewest.stream().map(kind::cast).toList();
    }

    private static List<ApiObject> shorter(List<ApiObject> one, List<ApiObject> other) {
        return other.size() < one.size() ? other : one;
    }

    private List<ApiObject> having(
            Kind<?> kind, String field, String value, Function<ApiObject, @Nullable String> valueOf) {
        return present.computeIfAbsent(List.of(kind, field), absent -> {
                    Map<String, List<ApiObject>> byValue = new HashMap<>();
                    for (ApiObject object : simulation.server().list(kind)) {
                        byValue.computeIfAbsent(valueOf.apply(object), unseen -> new ArrayList<>())
                                .add(object);
                    }
                    return byValue;
                })
                .getOrDefault(value, List.of());
    }

    void markDue(Subscription subscription) {
        if (!subscription.due) {
            subscription.due = true;
            due.add(subscription);
        }
    }

    private void markDue(@Nullable Collection<Subscription> all) {
        if (all != null) {
            all.forEach(this::markDue);
        }
    }

    private void accountChanged(Account account) {
        for (Set<Subscription> all : List.of(forAnyAccount, forAccount.getOrDefault(account.key(), Set.of()))) {
            markDue(all);
            all.forEach(subscription -> subscription.changedAccounts.add(account));
        }
    }

    private void show(Entry entry) {
        if (entry instanceof Change change) {
            route(change);
        } else if (entry instanceof Event event) {
            markDue(forReason.get(""));
            markDue(forReason.get(event.reason()));
        } else {
            markDue(forNotes);
        }
        if (due.isEmpty()) {
            return;
        }
        List<Subscription> concerned = due;
        due = new ArrayList<>();
        concerned.sort(IN_ORDER);
        for (Subscription subscription : concerned) {
            subscription.due = false;
            subscription.changedAccounts.forEach(subscription.onAccount);
            subscription.changedAccounts.clear();
        }
        concerned.forEach(subscription -> subscription.observer.accept(entry));
    }

    private void route(Change change) {
        ApiObject object = change.object();
        markDue(forObject.get(change.about()));
        if (object instanceof Node) {
            for (NodeDomains shared : domains.values()) {
                markDue(shared.place(object.name(), change.after()) ? shared.subscribers : null);
            }
        }
        Map<String, Map<String, SelectorIndex<Subscription>>> byNamespace = forChanges.get(KindClass.of(object.kind()));
        if (byNamespace != null) {
            route(change, byNamespace.getOrDefault("", Map.of()));
            route(change, byNamespace.getOrDefault(object.namespace(), Map.of()));
        }
    }

    private void route(Change change, Map<String, SelectorIndex<Subscription>> byName) {
        route(change, byName.get(""));
        route(change, byName.get(change.object().name()));
    }

    private void route(Change change, @Nullable SelectorIndex<Subscription> index) {
        if (index != null) {
            Labels labels = change.object().labels();
            markDue(index.matching(labels));
            ApiObject before = change.before();
            if (before != null && !before.labels().equals(labels)) {
                markDue(index.matching(before.labels()));
            }
        }
    }
}
