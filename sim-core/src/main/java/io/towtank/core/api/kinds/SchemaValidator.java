package io.towtank.core.api.kinds;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import com.networknt.schema.regex.RegularExpression;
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
            registry -> registry.schemaRegistryConfig(SchemaRegistryConfig.builder()
                    .locale(Locale.ENGLISH)
                    .regularExpressionFactory(SchemaValidator::goPattern)
                    .build()));

    private final Kind<?> kind;
    private final Reporter reporter;
    private final String jsonSchema;
    private final SchemaExtensions extensions;
    private @Nullable Schema compiled;

    SchemaValidator(Kind<?> kind, Fields schema, Reporter reporter) {
        this.kind = kind;
        this.reporter = reporter;
        this.jsonSchema = Json.text(toJsonSchema(schema));
        this.extensions = new SchemaExtensions(
                schema,
                problem -> reporter.finding(
                        "custom-schema", "a rule of " + kind + " refuses no object: " + problem.getMessage()));
    }

    private static RegularExpression goPattern(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return text -> pattern.matcher(text).find();
    }

    /** Checks a schema's own default against it. */
    static void validateDefault(Fields schema, Object value) {
        var errors = REGISTRY.getSchema(Json.text(toJsonSchema(schema))).validate(Json.text(value), InputFormat.JSON);
        if (!errors.isEmpty()) {
            throw fieldError(errors.get(0));
        }
    }

    /** As upstream's validation ratcheting, an update may keep an invalid value that it leaves unchanged. */
    void validate(@Nullable Unstructured before, Unstructured after) {
        for (BadInputException error : errors(after)) {
            if (before == null
                    || errors(before).stream().noneMatch(old -> old.toString().equals(error.toString()))) {
                throw error;
            }
        }
        extensions.validate(before == null ? null : before.toFields(), after.toFields());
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
        StringBuilder place = new StringBuilder();
        NodePath steps = error.getInstanceLocation();
        for (int i = 0; i < steps.getNameCount(); i++) {
            place.append(
                    steps.getElement(i) instanceof Integer index
                            ? "[" + index + "]"
                            : (i == 0 ? "" : ".") + steps.getName(i));
        }
        String path = place.toString();
        Object value = Json.parseValue(error.getInstanceNode().toString(), "");
        Object bound = Json.parseValue(error.getSchemaNode().toString(), "");
        String subject = path + " in body ";
        return switch (error.getKeyword()) {
            case "required" -> Validation.required(error.getProperty(), "").under(path);
            case "enum" -> Validation.unsupported(path, value, (List<?>) bound);
            case "maxLength" -> Validation.tooLong(path, error.getSchemaNode().asLong());
            case "type" -> {
                String found = error.getInstanceNode().isIntegralNumber()
                        ? "integer"
                        : error.getInstanceNode().getNodeType().name().toLowerCase(Locale.ROOT);
                String wanted = Json.text(bound).replaceAll("[\\[\\]\"]|,\"null\"", "");
                yield Validation.invalid(path, found, subject + "must be of type " + wanted + ": \"" + found + "\"");
            }
            case "pattern" -> Validation.invalid(path, value, subject + "should match '" + bound + "'");
            case "minimum", "maximum" -> {
                // A value that equals its bound has failed an exclusive one.
                boolean exclusive = error.getInstanceNode().asDouble()
                        == error.getSchemaNode().asDouble();
                String side = error.getKeyword().equals("minimum") ? "greater" : "less";
                yield Validation.invalid(
                        path,
                        value,
                        subject + "should be " + side + " than " + (exclusive ? "" : "or equal to ") + bound);
            }
            case "minLength" ->
                Validation.invalid(path, value, subject + "should be at least " + bound + " chars long");
            default -> Validation.invalid(path, value, error.getMessage());
        };
    }

    private static Object toJsonSchema(Object value) {
        if (!(value instanceof Fields schema)) {
            return value instanceof List<?> list
                    ? list.stream().map(SchemaValidator::toJsonSchema).toList()
                    : value;
        }

        Fields.Builder result = Fields.builder();
        for (String keyword : KEYWORDS) {
            Object given = schema.get(keyword);
            result.put(keyword, given == null || keyword.equals("enum") ? given : toJsonSchema(given));
        }
        if (Boolean.TRUE.equals(schema.get("nullable")) && schema.get("type") instanceof String type) {
            result.put("type", List.of(type, "null"));
        }
        if (Boolean.TRUE.equals(schema.get("x-kubernetes-int-or-string"))) {
            result.put(
                    "type",
                    schema.bool("nullable", false)
                            ? List.of("integer", "string", "null")
                            : List.of("integer", "string"));
        }
        Fields.Builder properties = Fields.builder();
        if (schema.get("properties") instanceof Fields declared) {
            declared.forEach((name, property) -> properties.put(name, toJsonSchema(property)));
        }
        return result.putUnlessZero("properties", properties.build()).build();
    }
}
