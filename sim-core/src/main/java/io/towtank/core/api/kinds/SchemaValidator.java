package io.towtank.core.api.kinds;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import io.towtank.core.text.Slf4j;
import java.util.List;
import java.util.Locale;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Validates custom resources with networknt's library, which is loaded only with this class. */
final class SchemaValidator {
    /** The keywords that are checked. Leaving out {@code $ref} and {@code $schema} keeps the library from loading any. */
    private static final List<String> KEYWORDS = List.of("""
            type enum required pattern multipleOf minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength
            minItems maxItems minProperties maxProperties items additionalProperties allOf anyOf oneOf not""".split("\\s"));

    static {
        Slf4j.quietWithoutProvider();
    }

    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_4,
            registry -> registry.schemaRegistryConfig(
                    SchemaRegistryConfig.builder().locale(Locale.ENGLISH).build()));

    private final Kind<?> kind;
    private final Reporter reporter;
    private final String jsonSchema;
    private @Nullable Schema compiled;

    SchemaValidator(Kind<?> kind, Fields schema, Reporter reporter) {
        this.kind = kind;
        this.reporter = reporter;
        this.jsonSchema = Json.text(toJsonSchema(schema));
    }

    /** As upstream's validation ratcheting, an update may keep an invalid value that it leaves unchanged. */
    void validate(@Nullable Unstructured before, Unstructured after) {
        for (BadInputException error : errors(after)) {
            if (before == null
                    || errors(before).stream().noneMatch(old -> old.toString().equals(error.toString()))) {
                throw error;
            }
        }
    }

    private List<BadInputException> errors(Unstructured object) {
        try {
            compiled = compiled == null ? REGISTRY.getSchema(jsonSchema) : compiled;
            return compiled.validate(Json.text(object.toFields()), InputFormat.JSON).stream()
                    .map(SchemaValidator::fieldError)
                    .toList();
        } catch (SchemaException | PatternSyntaxException | StackOverflowError unusable) {
            reporter.finding("custom-schema", "the schema of " + kind + " could not be applied: it refuses no object");
            return List.of();
        }
    }

    private static BadInputException fieldError(com.networknt.schema.Error error) {
        BadInputException problem = error.getKeyword().equals("required")
                ? Validation.required(error.getProperty(), "")
                : Validation.invalid("", Json.parseValue(error.getInstanceNode().toString(), ""), error.getMessage());
        NodePath path = error.getInstanceLocation();
        for (int i = path.getNameCount() - 1; i >= 0; i--) {
            problem = problem.under(path.getElement(i) instanceof Integer index ? "[" + index + "]" : path.getName(i));
        }
        return problem;
    }

    private Object toJsonSchema(Object value) {
        if (!(value instanceof Fields schema)) {
            return value instanceof List<?> list
                    ? list.stream().map(this::toJsonSchema).toList()
                    : value;
        }
        if (schema.has("x-kubernetes-validations")) {
            reporter.finding(
                    "custom-schema", "x-kubernetes-validations is not modelled: it refuses none of the " + kind);
        }
        Fields.Builder result = Fields.builder();
        for (String keyword : KEYWORDS) {
            Object given = schema.get(keyword);
            result.put(keyword, given == null || keyword.equals("enum") ? given : toJsonSchema(given));
        }
        if (Boolean.TRUE.equals(schema.get("nullable")) && schema.get("type") instanceof String type) {
            result.put("type", List.of(type, "null"));
        }
        Fields.Builder properties = Fields.builder();
        if (schema.get("properties") instanceof Fields declared) {
            declared.forEach((name, property) -> properties.put(name, toJsonSchema(property)));
        }
        return result.putUnlessZero("properties", properties.build()).build();
    }
}
