package io.towtank.scenarios.checks;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Secrets;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.scenarios.targets.ItemPath;
import io.towtank.scenarios.targets.Names;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code object}: a field has that value. */
record FieldCheck(Target target, ItemPath path, @Nullable Object wanted) implements Check {
    static final CheckKind KIND = new CheckKind(
            Form.EMPTY
                    .required("object", Types.KIND_AND_NAME, "A field of this object, KIND/NAME, has a value.")
                    .field("namespace", Types.TEXT, "default", "The object's namespace.")
                    .required(
                            "path",
                            Types.NAME,
                            "The field, as in status.availableReplicas, spec.containers[0].image or status.conditions[type=Ready].status.")
                    .required(
                            "equals",
                            ValueType.ANY,
                            "Its value. A field that is absent equals 0, false, \"\" and null."),
            FieldCheck::read);

    /** The API leaves these out, so a field that is absent equals each of them. */
    private static final List<Object> ZEROES = List.of(0L, false, "", List.of(), Fields.EMPTY);

    static Check read(Input check) {
        Input equals = check.get("equals");
        if (!check.fields().keys().contains("equals")) {
            throw equals.error("is required");
        }
        return new FieldCheck(
                Target.named(check.get("object"), check.get("namespace").string("")),
                ItemPath.read(check.get("path")),
                equals.isPresent() ? equals.value() : null);
    }

    @Override
    public String expected() {
        return path.text() + " of " + target.place().string() + " to be " + (wanted == null ? "absent" : wanted);
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        Key<?> key = target.verify(roster).key(target.namespace(), target.name());
        subscription.follow(key);
        Field field = new Field(key);
        field.see(roster.simulation().server().get(key));
        return field;
    }

    private boolean isWanted(@Nullable Object value) {
        if (wanted == null || value == null) {
            return value == null && (wanted == null || ZEROES.contains(wanted));
        }
        if (wanted instanceof Number one && value instanceof Number other) {
            return one.doubleValue() == other.doubleValue();
        }
        // YAML reads a condition's True as a boolean, and a quantity's 2 as a number.
        if (value instanceof String text && (wanted instanceof Boolean || wanted instanceof Number)) {
            return text.equalsIgnoreCase(wanted.toString());
        }
        return wanted.equals(value);
    }

    private final class Field implements Probe {
        private final Key<?> key;
        private @Nullable ApiObject object;
        private @Nullable Object value;
        private boolean sawObject;
        private boolean sawValue;

        Field(Key<?> key) {
            this.key = key;
        }

        @Override
        public boolean observe(Entry entry) {
            return entry instanceof Change change && change.about().equals(key) && see(change.after());
        }

        boolean see(@Nullable ApiObject version) {
            Object next = version == null
                    ? null
                    : path.valueIn(
                            version.kind().equals(Kind.SECRET)
                                    ? Secrets.emptied(version.toFields())
                                    : version.toFields());
            boolean changed = (version == null) != (object == null) || !Objects.equals(next, value);
            object = version;
            value = next;
            sawObject |= version != null;
            sawValue |= next != null;
            return changed;
        }

        @Override
        public boolean holds() {
            return object != null && isWanted(value);
        }

        @Override
        public String found() {
            return object == null ? "no " + Names.of(key) : value == null ? "no such field" : value.toString();
        }

        @Override
        public List<ApiObject> witnesses() {
            return object == null ? List.of() : List.of(object);
        }

        @Override
        public Optional<String> doubt() {
            if (!sawObject) {
                return Optional.of("there was no " + Names.of(key) + " in the whole run");
            }
            return sawValue || wanted == null
                    ? Optional.empty()
                    : Optional.of(Names.of(key) + " had no field " + path.text() + " in the whole run");
        }
    }
}
