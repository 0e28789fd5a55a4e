package io.towtank.scenarios.report.internal;

import io.towtank.core.internal.text.Words;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.internal.targets.Names;

/** Reads what {@code why} is asked about. */
public final class Keys {
    private Keys() {}

    /** Takes {@code KIND/NAME} or {@code KIND/NAMESPACE/NAME}, of a built-in kind. */
    public static Key<?> parse(String target) {
        int slash = target.indexOf('/');
        if (slash <= 0 || target.endsWith("/")) {
            throw new BadInputException("\"" + target + "\" is not a target such as pod/NAME or node/NAME");
        }
        String word = target.substring(0, slash);
        return Kind.builtIn().stream()
                .filter(kind -> kind.isCalled(word))
                .findFirst()
                .orElseThrow(() -> new BadInputException(Words.unknown(
                        "kind", word, Kind.builtIn().stream().map(Names::of).toList())))
                .parseKey(target.substring(slash + 1));
    }
}
