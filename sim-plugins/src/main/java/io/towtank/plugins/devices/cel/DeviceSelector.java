package io.towtank.plugins.devices.cel;

import dev.cel.common.CelErrorCode;
import dev.cel.common.CelException;
import dev.cel.common.CelValidationException;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One compiled selector of a class or a request. It is immutable. */
public final class DeviceSelector {
    /** The functions that Kubernetes adds to CEL, and that {@link Environment} lacks. */
    private static final Pattern MISSING_FUNCTION = Pattern.compile(
            "\\b(isSorted|sum|min|max|indexOf|lastIndexOf|find|findAll|url|isURL|ip|isIP|cidr|isCIDR|isCanonical|format|quote"
                    + "|reverse|slice|flatten|distinct|sort|sortBy|range|first|last|validate|named|includes)\\s*\\(");

    private static final Pattern MISSING_KEY = Pattern.compile("key '(.*)' is not present in map.*");

    private final CelRuntime.@Nullable Program program;
    private final String problem;
    private final boolean supported;

    /** Whether a device is selected. An {@code error} is upstream's text for an evaluation that failed. */
    public record Outcome(boolean matches, @Nullable String error) {
        public static final Outcome MATCH = new Outcome(true, null);
        public static final Outcome NO_MATCH = new Outcome(false, null);
    }

    private DeviceSelector(CelRuntime.@Nullable Program program, String problem, boolean supported) {
        this.program = program;
        this.problem = problem;
        this.supported = supported;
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
            return new DeviceSelector(
                    Environment.CEL.createProgram(
                            Environment.CEL.compile(expression).getAst()),
                    "",
                    true);
        } catch (CelException failure) {
            String problem = failure instanceof CelValidationException invalid
                    ? invalid.getErrors().get(0).getMessage().replace(" (in container '')", "")
                    : String.valueOf(failure.getMessage());
            Matcher missing = MISSING_FUNCTION.matcher(expression);
            boolean supported =
                    missing.results().noneMatch(call -> problem.matches(".*'(\\w*\\.)?" + call.group(1) + "'.*"))
                            && !problem.matches(".*'(format|lists|ip|strings)'.*");
            return new DeviceSelector(null, problem, supported);
        }
    }

    /** False if it calls a function that Kubernetes has and Towtank lacks. */
    public boolean isSupported() {
        return supported;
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
            if (program.eval(Map.of("device", variable)) instanceof Boolean matches) {
                return matches ? Outcome.MATCH : Outcome.NO_MATCH;
            }
            return new Outcome(false, "CEL runtime error: CEL result could not be converted to bool");
        } catch (CelEvaluationException failure) {
            return new Outcome(false, "CEL runtime error: " + describe(failure));
        }
    }

    private static String describe(CelEvaluationException failure) {
        String text = String.valueOf(failure.getMessage()).replaceFirst("^evaluation error( at \\S+)?: ", "");
        if (failure.getErrorCode() == CelErrorCode.ATTRIBUTE_NOT_FOUND) {
            Matcher key = MISSING_KEY.matcher(text);
            return "no such key: " + (key.matches() ? key.group(1) : text);
        }
        if (failure.getErrorCode() == CelErrorCode.OVERLOAD_NOT_FOUND) {
            return "no such overload";
        }
        return failure.getCause() instanceof BadInputException cause ? cause.problem() : text;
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
