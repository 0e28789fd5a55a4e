package io.towtank.plugins.shared;

import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Setup;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What the settings of the stock components have in common. */
public final class Settings {
    private Settings() {}

    /** The last that were given to the builder, so that code overrides a scenario's file; or else the class path's. */
    public static <E extends Extension> Optional<E> inForce(Setup setup, Class<E> type) {
        List<E> all = setup.extensions(type);
        return all.stream()
                .filter(setup::isGiven)
                .reduce((earlier, later) -> later)
                .or(() -> all.stream().findFirst());
    }

    /** Flags from code. They are sorted, so that the order of a {@code Map.of} does not decide that of the warnings. */
    public static Input flags(Map<String, ?> flags, String origin) {
        return Input.of(Fields.from(new TreeMap<>(flags)), origin);
    }
}
