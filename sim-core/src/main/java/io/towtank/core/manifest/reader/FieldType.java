package io.towtank.core.manifest.reader;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The type of a field of the API, as fabric8's model classes declare it. A class is inspected only when a manifest
 * uses it. Its annotations are never read, since that would load Jackson's databind.
 */
final class FieldType {
    private static final String MODEL = "io.fabric8.kubernetes.api.model.";
    private static final FieldType ANY = new FieldType(Category.ANY, Object.class, null);
    private static final FieldType TIME = new FieldType(Category.TIME, String.class, null);
    private static final List<String> OTHER_TIME_FIELDS = List.of("time", "timeAdded", "startedAt", "finishedAt");

    private static final ClassValue<FieldType> OF_CLASS = new ClassValue<>() {
        @Override
        protected FieldType computeValue(Class<?> type) {
            return new FieldType(categoryOf(type), type, null);
        }
    };

    enum Category {
        STRING,
        BOOLEAN,
        INT,
        LONG,
        INT_OR_STRING,
        QUANTITY,
        TIME,
        LIST,
        MAP,
        OBJECT,
        ANY
    }

    private final Category category;
    private final Class<?> model;
    private final @Nullable FieldType element;

    // This is computed on first use. Threads that race make equal, immutable maps.
    private volatile @Nullable Map<String, FieldType> fields;

    private FieldType(Category category, Class<?> model, @Nullable FieldType element) {
        this.category = category;
        this.model = model;
        this.element = element;
    }

    /** An object of which only the metadata is known. */
    private static FieldType anyObject() {
        FieldType type = new FieldType(Category.OBJECT, Object.class, ANY);
        type.fields = Map.of("metadata", OF_CLASS.get(ObjectMeta.class));
        return type;
    }

    static FieldType ofKind(String apiVersion, String kind) {
        String folder =
                switch (apiVersion) {
                    case "v1" -> "";
                    case "apps/v1" -> "apps.";
                    case "batch/v1" -> "batch.v1.";
                    case "autoscaling/v1" -> "autoscaling.v1.";
                    case "autoscaling/v2" -> "autoscaling.v2.";
                    case "policy/v1" -> "policy.v1.";
                    case "scheduling.k8s.io/v1" -> "scheduling.v1.";
                    case "node.k8s.io/v1" -> "node.v1.";
                    case "storage.k8s.io/v1" -> "storage.";
                    case "coordination.k8s.io/v1" -> "coordination.v1.";
                    case "discovery.k8s.io/v1" -> "discovery.v1.";
                    case "rbac.authorization.k8s.io/v1" -> "rbac.";
                    case "networking.k8s.io/v1" -> "networking.v1.";
                    case "admissionregistration.k8s.io/v1" -> "admissionregistration.v1.";
                    default -> null;
                };
        try {
            return folder == null
                    ? anyObject()
                    : OF_CLASS.get(Class.forName(MODEL + folder + kind, false, ObjectMeta.class.getClassLoader()));
        } catch (ClassNotFoundException | NoClassDefFoundError noSuchKind) {
            return anyObject();
        }
    }

    Category category() {
        return category;
    }

    FieldType element() {
        return element == null ? ANY : element;
    }

    /** Returns null for an unknown key. */
    @Nullable
    FieldType field(String key) {
        return category == Category.MAP ? element : fields().getOrDefault(key, element);
    }

    Collection<String> fieldNames() {
        return new TreeSet<>(fields().keySet());
    }

    private Map<String, FieldType> fields() {
        Map<String, FieldType> known = fields;
        if (known == null) {
            known = new HashMap<>();
            for (Field field : model.getDeclaredFields()) {
                String name = jsonName(field);
                if (!Modifier.isStatic(field.getModifiers()) && !name.equals("additionalProperties")) {
                    known.put(
                            name, field.getType() == String.class && isTime(name) ? TIME : of(field.getGenericType()));
                }
            }
            if (model.getSimpleName().equals("TopologySpreadConstraint")) {
                // fabric8 lacks this field of KEP-3990. The scheduler reads it and reports on it.
                known.put("fallbackCriteria", new FieldType(Category.LIST, List.class, OF_CLASS.get(String.class)));
            }
            fields = known;
        }
        return known;
    }

    private String jsonName(Field field) {
        String name = field.getName();
        // fabric8 puts an underscore before a Java keyword, and Kubernetes has one field with a capital.
        return name.startsWith("_")
                ? name.substring(1)
                : model.getName().endsWith(".DaemonEndpoint") && name.equals("port") ? "Port" : name;
    }

    private static boolean isTime(String name) {
        return name.endsWith("Time") || name.endsWith("Timestamp") || OTHER_TIME_FIELDS.contains(name);
    }

    private static FieldType of(Type declared) {
        if (declared instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            Category category = generic.getRawType().equals(List.class) ? Category.LIST : Category.MAP;
            return new FieldType(category, Object.class, of(arguments[arguments.length - 1]));
        }
        return declared instanceof Class<?> plain ? OF_CLASS.get(plain) : ANY;
    }

    private static Category categoryOf(Class<?> type) {
        return switch (type.getName().substring(type.getName().lastIndexOf('.') + 1)) {
            case "String" -> Category.STRING;
            case "Boolean" -> Category.BOOLEAN;
            case "Integer" -> Category.INT;
            case "Long" -> Category.LONG;
            case "IntOrString" -> Category.INT_OR_STRING;
            case "Quantity" -> Category.QUANTITY;
            case "ZonedDateTime", "MicroTime" -> Category.TIME;
            case "FieldsV1", "RawExtension", "Duration" -> Category.ANY;
            default -> type.getName().startsWith(MODEL) && !type.isInterface() ? Category.OBJECT : Category.ANY;
        };
    }
}
