package io.towtank.scenarios.checks;

import io.towtank.core.availability.Account;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Says which entries of the journal one probe is shown. It may be shown others too. */
public final class Subscription {
    final int order;
    final Consumer<Entry> observer;
    final List<Account> changedAccounts = new ArrayList<>(0);
    Consumer<Account> onAccount = account -> {};
    boolean due;
    private final Feed feed;

    Subscription(Feed feed, int order, Consumer<Entry> observer) {
        this.feed = feed;
        this.order = order;
        this.observer = observer;
    }

    /** The changes to such objects, before or after the change. Returns some objects that include those there now. */
    <T extends ApiObject> List<T> follow(Kind<T> kind, Subjects subjects) {
        feed.addForChanges(this, Feed.KindClass.of(kind), subjects);
        return feed.present(kind, subjects);
    }

    /** The changes to such objects of any kind but Pod and Node. */
    void followOtherKinds(Subjects subjects) {
        feed.addForChanges(this, Feed.KindClass.OTHER, subjects);
    }

    void follow(Key<?> object) {
        feed.addForObject(this, object);
    }

    /** The events that have that reason in any case, or all for an empty one. */
    void followEvents(String reason) {
        feed.addForEvents(this, reason);
    }

    void followNotes() {
        feed.addForNotes(this);
    }

    /** The entries that change that account, or for null any. The action is shown the account first. */
    void followAccount(@Nullable Key<?> account, Consumer<Account> action) {
        onAccount = action;
        feed.addForAccount(this, account);
    }

    /** The next entry, whatever it is about. */
    void wake() {
        feed.markDue(this);
    }

    /** The Ready nodes by that label, which the probes of a run share. */
    NodeDomains domains(String topologyKey) {
        return feed.domains(this, topologyKey);
    }
}
