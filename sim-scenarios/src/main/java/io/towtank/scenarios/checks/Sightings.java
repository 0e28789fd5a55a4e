package io.towtank.scenarios.checks;

import java.util.Optional;

/** Notices a selector that matches nothing in a whole run, which is most likely a slip. */
final class Sightings<T> {
    private final Filter<T> identity;
    private final String noun;
    private boolean any;

    Sightings(Filter<T> identity, String noun) {
        this.identity = identity;
        this.noun = noun;
        this.any = identity.words().isEmpty();
    }

    void see(T object) {
        any = any || identity.matches(object);
    }

    Optional<String> doubt() {
        return any
                ? Optional.empty()
                : Optional.of("the selector" + identity.describe() + " matched no " + noun + " in the whole run");
    }
}
