package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.recorder.Footprint;

/**
 * Bounds what clients can replace or delete while the clock stands still. The simulation's components see a write only
 * when time passes, so until then every old version is kept for them.
 */
final class Backlog {
    private static final long MAX_BYTES = 2 * Storage.MAX_HISTORY_BYTES;

    private final Storage storage;
    private long time;
    private long bytes;

    Backlog(Storage storage) {
        this.storage = storage;
    }

    void add(Change change) {
        bytes = (change.time() == time ? bytes : 0) + Footprint.heldBy(change);
        time = change.time();
    }

    void requireRoom() {
        if (bytes > MAX_BYTES && time == storage.now()) {
            throw new ApiException(
                    429,
                    "TooManyRequests",
                    "too many writes wait for the simulation's clock, which stands still; let time pass, or give it a speed");
        }
    }
}
