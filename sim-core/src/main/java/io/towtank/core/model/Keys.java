package io.towtank.core.model;

import io.towtank.core.text.Words;
import java.util.List;
import java.util.Locale;

/** Reads how a user names one object: {@code KIND/NAME} or {@code KIND/NAMESPACE/NAME}. */
public final class Keys {
    private Keys() {}

    public static Key<?> parse(String target) {
        return parse(target, Kind.builtIn());
    }

    public static Key<?> parse(String target, List<Kind<?>> kinds) {
        return parse(target, kinds, "a target such as pod/NAME or node/NAME");
    }

    /** For an object of one of those kinds. A text of another form is told that it is not what was {@code expected}. */
    public static Key<?> parse(String target, List<Kind<?>> kinds, String expected) {
        int slash = target.indexOf('/');
        if (slash <= 0 || target.endsWith("/")) {
            throw new BadInputException("\"" + target + "\" is not " + expected);
        }
        String word = target.substring(0, slash);
        return kinds.stream()
                .filter(kind -> kind.isCalled(word))
                .findFirst()
                .orElseThrow(() -> new BadInputException(Words.unknown(
                        "kind", word, kinds.stream().map(Keys::word).toList())))
                .parseKey(target.substring(slash + 1));
    }

    /** As in {@code default/deployment/web}, or {@code node/pool-1}. */
    public static String qualified(Key<?> key) {
        return (key.namespace().isEmpty() ? "" : key.namespace() + "/") + word(key.kind()) + "/" + key.name();
    }

    /** Returns the {@code KIND} part of {@code KIND/NAME}. */
    public static String word(Kind<?> kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
