package io.towtank.core.kubelet;

import io.towtank.core.engine.Range;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Resources;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The container settings of one behaviour, or of one set of annotations. A value that is not set is {@code null}. */
record ContainerSettings(
        @Nullable Range runFor,
        @Nullable Integer exitCode,
        @Nullable Range readyAfter,
        @Nullable Range stopAfter,
        @Nullable Boolean pullFails,
        @Nullable UsageCurve cpu,
        @Nullable UsageCurve memory) {

    /** Stands for the word {@code never}. */
    static final Range NEVER = new Range(Long.MAX_VALUE, Long.MAX_VALUE);

    static final List<String> FIELDS =
            List.of("runFor", "exitCode", "readyAfter", "stopAfter", "imagePull", "cpu", "memory");

    /** Reads the values that the function finds for the {@link #FIELDS}. */
    static ContainerSettings read(Function<String, Input> field) {
        return new ContainerSettings(
                optional(field.apply("runFor"), ContainerSettings::rangeOrNever),
                optional(field.apply("exitCode"), ContainerSettings::exitCode),
                optional(field.apply("readyAfter"), ContainerSettings::rangeOrNever),
                optional(field.apply("stopAfter"), ContainerSettings::rangeOrNever),
                optional(
                        field.apply("imagePull"),
                        pull -> pull.oneOf("outcome", List.of("fails", "succeeds"))
                                .equals("fails")),
                curve(field.apply("cpu"), Resources.CPU),
                curve(field.apply("memory"), Resources.MEMORY));
    }

    static @Nullable UsageCurve curve(Input input, String resource) {
        return optional(input, given -> given.parsed(() -> UsageCurve.parse(resource, given.text())));
    }

    private static <T> @Nullable T optional(Input input, Function<Input, T> reader) {
        return input.isPresent() ? reader.apply(input) : null;
    }

    private static Range rangeOrNever(Input input) {
        return input.text().equals("never") ? NEVER : input.range();
    }

    private static int exitCode(Input input) {
        String text = input.text();
        if (!text.matches("[0-9]{1,3}") || Integer.parseInt(text) > 255) {
            throw input.error("\"" + text + "\" is not an exit code from 0 to 255");
        }
        return Integer.parseInt(text);
    }
}
