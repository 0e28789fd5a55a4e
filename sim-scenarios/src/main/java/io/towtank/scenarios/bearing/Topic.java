package io.towtank.scenarios.bearing;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Selector;
import io.towtank.scenarios.targets.Names;

/**
 * What a question is about. An empty text stands for any.
 *
 * @param kind as kubectl takes it
 */
public record Topic(String kind, String namespace, String name, Selector selector) {
    public static final Topic EVERYTHING = new Topic("", "", "", Selector.EVERYTHING);

    public static Topic of(Key<?> object) {
        return new Topic(object.kind().toString(), object.namespace(), object.name(), Selector.EVERYTHING);
    }

    public static Topic pods(Selector selector) {
        return new Topic("", "", "", selector);
    }

    /** Every check names its objects under its own key: as {@code KIND/NAME}, or by a selector, namespace and name. */
    public static Topic ofCheck(Input check, String key) {
        Input subject = check.get(key);
        if (!subject.isObject()) {
            String target = subject.string("");
            int slash = target.indexOf('/');
            return slash < 0
                    ? new Topic("", check.get("namespace").string(""), "", Selector.EVERYTHING)
                    : new Topic(
                            target.substring(0, slash),
                            check.get("namespace").string("default"),
                            target.substring(slash + 1),
                            Selector.EVERYTHING);
        }
        String name = subject.get("name").string("");
        if (key.equals("nodes")) {
            return name.isEmpty() ? EVERYTHING : of(Kind.NODE.key(name));
        }
        return new Topic(
                subject.get("kind").string(""),
                subject.get("namespace").string(""),
                name,
                Names.selector(subject.get("selector")));
    }

    boolean isIn(String other) {
        return namespace.isEmpty() || other.isEmpty() || namespace.equals(other);
    }

    boolean names(Key<?> key) {
        return name.equals(key.name())
                && isIn(key.namespace())
                && (kind.isEmpty() || key.kind().isCalled(kind));
    }
}
