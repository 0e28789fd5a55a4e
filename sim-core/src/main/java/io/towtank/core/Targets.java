package io.towtank.core;

import io.towtank.core.api.ApiServer;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Selector;
import java.util.List;

/** Finds the objects that a user names in text. To act on none is refused, as a slip would otherwise pass unseen. */
record Targets(ApiServer server) {
    /** Takes {@code KIND/NAME} or {@code KIND/NAMESPACE/NAME}. */
    Key<?> object(String target) {
        return existing(Keys.parse(target, server.kinds(), "KIND/NAME or KIND/NAMESPACE/NAME"));
    }

    Key<?> existing(Key<?> key) {
        if (server.get(key) != null) {
            return key;
        }
        String kind = Keys.word(key.kind());
        String hint = server.list(key.kind()).stream()
                .filter(other -> other.name().equals(key.name()))
                .findFirst()
                .map(other -> "; did you mean \"" + kind + "/" + other.key() + "\"?")
                .orElse("");
        throw new BadInputException("there is no " + kind + " " + key + hint);
    }

    /** The names of the node of that name, or else of those that match it as a label selector. */
    List<String> nodes(String nameOrSelector) {
        if (server.get(Kind.NODE.key(nameOrSelector)) != null) {
            return List.of(nameOrSelector);
        }
        Selector wanted = Selector.parse(nameOrSelector);
        List<String> names = server.list(Kind.NODE).stream()
                .filter(node -> wanted.matches(node.labels()))
                .map(ApiObject::name)
                .toList();
        if (names.isEmpty()) {
            throw new BadInputException("no node has the name, or matches the selector, \"" + nameOrSelector + "\"");
        }
        return names;
    }
}
