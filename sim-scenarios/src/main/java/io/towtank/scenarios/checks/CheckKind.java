package io.towtank.scenarios.checks;

import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import java.util.function.Function;

/**
 * One kind of check. The first field of its form introduces it.
 *
 * @param reader is given no unknown field, neither in the check nor in the object under its first field
 */
record CheckKind(Form form, Function<Input, Check> reader) {
    String key() {
        return form.names().get(0);
    }

    Check read(Input check) {
        form.check(check);
        if (form.typeOf(key()) instanceof Form subject) {
            subject.check(check.get(key()));
        }
        return reader.apply(check);
    }
}
