package io.towtank.core.kubelet;

import io.towtank.core.engine.Range;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The container settings of one behaviour, or of one set of annotations. A value that is not set is {@code null}. */
record ContainerSettings(
        @Nullable Range runFor,
        @Nullable Integer exitCode,
        @Nullable Range readyAfter,
        @Nullable Range unhealthyAfter,
        @Nullable Range unhealthyFor,
        @Nullable Boolean readinessOnly,
        @Nullable Range stopAfter,
        @Nullable Range pullTime,
        @Nullable Boolean pullFails,
        @Nullable UsageCurve cpu,
        @Nullable UsageCurve memory,
        @Nullable UsageCurve disk,
        @Nullable Double overloadAt) {

    /** Stands for the word {@code never}. */
    static final Range FOREVER = new Range(Times.FOREVER, Times.FOREVER);

    private static final String MULTIPLE = "[1-9]\\d{0,2}(\\.\\d+)?";
    private static final ValueType SPAN = Types.RANGE.or(Types.exactly("never"));

    static final Form FORM = Form.EMPTY
            .field("runFor", SPAN, "never", "They exit after this long. As the annotation towtank/run-for.")
            .field(
                    "exitCode",
                    ValueType.ANY.with(
                            "type",
                            List.of("integer", "string"),
                            "minimum",
                            0,
                            "maximum",
                            255,
                            "pattern",
                            "^\\d{1,3}$"),
                    0,
                    "The code that they then exit with. As the annotation towtank/exit-code.")
            .field(
                    "readyAfter",
                    SPAN,
                    "From their start until they answer probes; without a startup or readiness probe, until they are Ready. As the annotation towtank/ready-after.")
            .field(
                    "unhealthyAfter",
                    SPAN,
                    "never",
                    "From this long after each start, they answer no probe. As the annotation towtank/unhealthy-after.")
            .field(
                    "unhealthyFor",
                    SPAN,
                    "How long that lasts. The default is until they exit. As the annotation towtank/unhealthy-for.")
            .field(
                    "failingProbes",
                    Types.oneOf("all", "readiness"),
                    "all",
                    "Which probes fail while they do not answer. As the annotation towtank/failing-probes.")
            .field(
                    "stopAfter",
                    SPAN,
                    "How long they take to exit on SIGTERM. The default is the timing's `podShutdown`. As the annotation towtank/stop-after.")
            .field(
                    "pullTime",
                    Types.RANGE,
                    "How long a pull of their image takes, or takes to fail. By default every node has the image. As the annotation towtank/pull-time.")
            .field(
                    "imagePull",
                    Types.oneOf("succeeds", "fails"),
                    "succeeds",
                    "With `fails`, each pull of their image fails. As the annotation towtank/image-pull.")
            .field(
                    "cpu",
                    Types.CURVE,
                    "What each pod uses: 200m, or points over its age, 0s=200m,1h=2. The default is its request. As the annotation towtank/cpu.")
            .field(
                    "memory",
                    Types.CURVE,
                    "What each pod uses: 300Mi, or points over its age, 0s=1Gi,2h=3Gi. The default is its request. As the annotation towtank/memory.")
            .field(
                    "disk",
                    Types.CURVE,
                    "The ephemeral storage that each pod fills: 1Gi, or points over its age. The default is none. As the annotation towtank/disk.")
            .field(
                    "overloadAt",
                    ValueType.ANY.with(
                            "type",
                            List.of("number", "string"),
                            "minimum",
                            1,
                            "exclusiveMaximum",
                            1000,
                            "pattern",
                            "^(never|" + MULTIPLE + ")$"),
                    "never",
                    "They answer no probe while they are asked for more than this multiple of the CPU that they get. As the annotation towtank/overload-at.");

    /** Reads the values that the function finds for the fields of the {@link #FORM}. */
    static ContainerSettings read(Function<String, Input> field) {
        return new ContainerSettings(
                optional(field.apply("runFor"), ContainerSettings::rangeOrNever),
                optional(field.apply("exitCode"), ContainerSettings::exitCode),
                optional(field.apply("readyAfter"), ContainerSettings::rangeOrNever),
                optional(field.apply("unhealthyAfter"), ContainerSettings::rangeOrNever),
                optional(field.apply("unhealthyFor"), ContainerSettings::rangeOrNever),
                optional(
                        field.apply("failingProbes"),
                        which -> which.oneOf("choice", List.of("all", "readiness"))
                                .equals("readiness")),
                optional(field.apply("stopAfter"), ContainerSettings::rangeOrNever),
                optional(field.apply("pullTime"), Input::range),
                optional(
                        field.apply("imagePull"),
                        pull -> pull.oneOf("outcome", List.of("fails", "succeeds"))
                                .equals("fails")),
                curve(field.apply("cpu"), Resources.CPU),
                curve(field.apply("memory"), Resources.MEMORY),
                curve(field.apply("disk"), Resources.EPHEMERAL_STORAGE),
                optional(field.apply("overloadAt"), ContainerSettings::multiple));
    }

    @Nullable
    UsageCurve usage(String resource) {
        return switch (resource) {
            case Resources.CPU -> cpu;
            case Resources.MEMORY -> memory;
            default -> disk;
        };
    }

    static @Nullable UsageCurve curve(Input input, String resource) {
        return optional(input, given -> given.parsed(() -> UsageCurve.parse(resource, given.text())));
    }

    private static <T> @Nullable T optional(Input input, Function<Input, T> reader) {
        return input.isPresent() ? reader.apply(input) : null;
    }

    private static Range rangeOrNever(Input input) {
        return input.text().equals("never") ? FOREVER : input.range();
    }

    /** 0 stands for the word {@code never}. */
    private static double multiple(Input input) {
        String text = input.text();
        if (!text.equals("never") && !text.matches(MULTIPLE)) {
            throw input.error("\"" + text + "\" is not a number from 1 to 999, or never");
        }
        return text.equals("never") ? 0 : Double.parseDouble(text);
    }

    private static int exitCode(Input input) {
        String text = input.text();
        if (!text.matches("[0-9]{1,3}") || Integer.parseInt(text) > 255) {
            throw input.error("\"" + text + "\" is not an exit code from 0 to 255");
        }
        return Integer.parseInt(text);
    }
}
