package io.towtank.scenarios.checks;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Names;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code object} with {@code exists}: the object is there, or is not. One that is terminating is still there. */
record ExistsCheck(Target target, boolean wanted) implements Check {
    static final CheckKind KIND = new CheckKind(
            Form.EMPTY
                    .required("object", Types.KIND_AND_NAME, "This object, KIND/NAME, is there or is not.")
                    .field("namespace", Types.TEXT, "default", "The object's namespace.")
                    .required("exists", Types.BOOLEAN, "Whether it is there. One that is terminating still is."),
            ExistsCheck::read);

    static Check read(Input check) {
        return new ExistsCheck(
                Target.named(check.get("object"), check.get("namespace").string("")),
                check.get("exists").bool());
    }

    @Override
    public String expected() {
        return target.place().string() + (wanted ? " to exist" : " not to exist");
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        Key<?> key = target.verify(roster).key(target.namespace(), target.name());
        subscription.follow(key);
        return new Presence(roster, key);
    }

    private final class Presence implements Probe {
        private final Key<?> key;
        private @Nullable ApiObject object;
        private boolean seen;

        Presence(Roster roster, Key<?> key) {
            this.key = key;
            this.object = roster.simulation().server().get(key);
            this.seen = object != null;
        }

        @Override
        public boolean observe(Entry entry) {
            if (!(entry instanceof Change change && change.about().equals(key))) {
                return false;
            }
            object = change.after();
            seen = true;
            return change.removed() || change.before() == null;
        }

        @Override
        public boolean holds() {
            return wanted == (object != null);
        }

        @Override
        public String found() {
            return object == null
                    ? "no " + Names.of(key)
                    : Names.of(key) + (object.isTerminating() ? ", which is terminating" : "");
        }

        @Override
        public List<ApiObject> witnesses() {
            return object == null ? List.of() : List.of(object);
        }

        @Override
        public Optional<String> doubt() {
            return seen ? Optional.empty() : Optional.of("there was no " + Names.of(key) + " in the whole run");
        }
    }
}
