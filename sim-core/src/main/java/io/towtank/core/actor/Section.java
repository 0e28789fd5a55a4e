package io.towtank.core.actor;

import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.ValueType;
import java.util.List;
import java.util.function.Function;

/**
 * A field of a Scenario's {@code spec} that belongs to a {@link Component}.
 *
 * @param type makes what an editor is told of its value, given the setup of an empty cluster
 * @param reader gives the settings that the component finds among {@link Setup#extensions}. It is called once for a
 *     scenario, and throws {@code BadInputException} if the section is wrong.
 */
public record Section(
        String name,
        String description,
        Function<Setup, ValueType> type,
        Function<Input, List<? extends Extension>> reader) {
    /** A section that is one object. Its unknown fields are refused before the reader sees it. */
    public static Section of(String name, String description, Form form, Function<Input, Extension> reader) {
        return new Section(name, description, setup -> form, input -> List.of(reader.apply(form.check(input))));
    }

    /** A section that is a list of such objects. */
    public static Section listOf(String name, String description, Form form, Function<Input, Extension> reader) {
        return new Section(
                name,
                description,
                setup -> form.list(),
                input -> input.elements().stream().map(form::check).map(reader).toList());
    }
}
