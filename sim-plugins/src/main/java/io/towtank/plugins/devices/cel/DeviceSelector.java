package io.towtank.plugins.devices.cel;

import dev.cel.common.types.CelType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import io.towtank.core.cel.Expression;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Semver;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One compiled selector of a class or a request. It is immutable. */
public final class DeviceSelector {
    private static final CelType DEVICE = Expression.struct(
            "kubernetes.DRADevice",
            Map.of(
                    "driver",
                    SimpleType.STRING,
                    "attributes",
                    byDomain(SimpleType.DYN),
                    "capacity",
                    byDomain(Expression.QUANTITY)));

    private final @Nullable Expression program;
    private final String problem;

    /** Whether a device is selected. An {@code error} is upstream's text for an evaluation that failed. */
    public record Outcome(boolean matches, @Nullable String error) {
        public static final Outcome MATCH = new Outcome(true, null);
        public static final Outcome NO_MATCH = new Outcome(false, null);
    }

    private DeviceSelector(@Nullable Expression program, String problem) {
        this.program = program;
        this.problem = problem;
    }

    private static CelType byDomain(CelType value) {
        return MapType.create(SimpleType.STRING, MapType.create(SimpleType.STRING, value));
    }

    /** Compiles a selector once for all who share it. */
    public static DeviceSelector of(Fields selector) {
        return selector.decoded(DeviceSelector.class, fields -> compile(expressionOf(fields)));
    }

    public static String expressionOf(Fields selector) {
        return selector.object("cel").string("expression", "");
    }

    private static DeviceSelector compile(String expression) {
        try {
            Expression program = new Expression(expression, Map.of("device", DEVICE), Map.of(DEVICE.name(), DEVICE));
            return program.mayGive(SimpleType.BOOL)
                    ? new DeviceSelector(program, "")
                    : new DeviceSelector(null, "must evaluate to bool or the unknown type");
        } catch (BadInputException failure) {
            return new DeviceSelector(null, failure.problem());
        }
    }

    /** Why it does not compile; empty if it does. */
    public String problem() {
        return problem;
    }

    /** Evaluates it for one device of a slice. */
    public Outcome evaluate(String driver, Fields device) {
        if (program == null) {
            return new Outcome(false, "CEL compile error: " + problem);
        }
        Map<String, Object> variable = Map.of(
                "driver", driver,
                "attributes", new Domains(driver, device.object("attributes"), DeviceSelector::attribute),
                "capacity", new Domains(driver, device.object("capacity"), DeviceSelector::capacity));
        try {
            if (program.evaluate(Map.of("device", variable)) instanceof Boolean matches) {
                return matches ? Outcome.MATCH : Outcome.NO_MATCH;
            }
            return new Outcome(false, "CEL runtime error: CEL result could not be converted to bool");
        } catch (BadInputException failure) {
            return new Outcome(false, "CEL runtime error: " + failure.problem());
        }
    }

    private static Object attribute(Fields typed) {
        return typed.has("version") ? Semver.parse(typed.string("version", "")) : typed.valueAt(0);
    }

    private static Object capacity(Fields capacity) {
        return Quantity.parse(Objects.requireNonNull(capacity.get("value")));
    }

    /** Values by domain and name. A name without a domain is in the driver's, and an unknown domain is empty. */
    private static final class Domains extends AbstractMap<String, Map<String, Object>> {
        private final Map<String, Map<String, Object>> known = new LinkedHashMap<>();

        Domains(String driver, Fields values, Function<Fields, Object> read) {
            for (String name : values.keys()) {
                int slash = name.indexOf('/');
                known.computeIfAbsent(slash < 0 ? driver : name.substring(0, slash), domain -> new LinkedHashMap<>())
                        .put(name.substring(slash + 1), read.apply(values.object(name)));
            }
        }

        @Override
        public Map<String, Object> get(Object domain) {
            return known.getOrDefault(domain, Map.of());
        }

        @Override
        public Set<Map.Entry<String, Map<String, Object>>> entrySet() {
            return known.entrySet();
        }
    }
}
