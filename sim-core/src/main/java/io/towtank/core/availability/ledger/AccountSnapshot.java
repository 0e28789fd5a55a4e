package io.towtank.core.availability.ledger;

import io.towtank.core.availability.Account;
import io.towtank.core.availability.Outage;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

record AccountSnapshot(
        Key<?> key,
        int wanted,
        int serving,
        boolean hasServed,
        boolean hasStoppedServing,
        boolean isDown,
        int lowest,
        double lowestShare,
        Duration downtime,
        List<Outage> outages,
        Duration shortTime,
        Optional<Entry> firstLoss,
        double unservedCpu)
        implements Account {

    @Override
    public String name() {
        return Keys.qualified(key);
    }

    @Override
    public Account snapshot() {
        return this;
    }
}
