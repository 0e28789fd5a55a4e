package io.towtank.core.manifest.reader;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The type of a field of the API, as fabric8's model classes declare it. A class is looked into only when a manifest
 * uses it, and its annotations never are, since they would load Jackson's databind.
 */
final class Shape {
    private static final String MODEL = "io.fabric8.kubernetes.api.model.";
    private static final Shape ANY = new Shape(Type.ANY, Object.class, null);
    private static final Shape TIME = new Shape(Type.TIME, String.class, null);
    private static final List<String> ODD_TIMES = List.of("time", "timeAdded", "startedAt", "finishedAt");

    private static final ClassValue<Shape> OF_CLASS = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return new Shape(typeOf(type), type, null);
        }
    };

    enum Type {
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

    private final Type type;
    private final Class<?> model;
    private final @Nullable Shape element;

    // Worked out on first use. Threads that race make equal, immutable maps.
    private volatile @Nullable Map<String, Shape> fields;

    private Shape(Type type, Class<?> model, @Nullable Shape element) {
        this.type = type;
        this.model = model;
        this.element = element;
    }

    /** An object of which only the metadata is known. */
    private static Shape anyObject() {
        Shape shape = new Shape(Type.OBJECT, Object.class, ANY);
        shape.fields = Map.of("metadata", OF_CLASS.get(ObjectMeta.class));
        return shape;
    }

    static Shape ofKind(String apiVersion, String kind) {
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

    Type type() {
        return type;
    }

    Shape element() {
        return element == null ? ANY : element;
    }

    /** Null for a key that is unknown. */
    @Nullable
    Shape field(String key) {
        return type == Type.MAP ? element : fields().getOrDefault(key, element);
    }

    Collection<String> fieldNames() {
        return new TreeSet<>(fields().keySet());
    }

    private Map<String, Shape> fields() {
        Map<String, Shape> known = fields;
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
                // KEP-3990's field, which the scheduler reads and speaks of itself.
                known.put("fallbackCriteria", new Shape(Type.LIST, List.class, OF_CLASS.get(String.class)));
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
        return name.endsWith("Time") || name.endsWith("Timestamp") || ODD_TIMES.contains(name);
    }

    private static Shape of(java.lang.reflect.Type declared) {
        if (declared instanceof ParameterizedType generic) {
            java.lang.reflect.Type[] arguments = generic.getActualTypeArguments();
            Type type = generic.getRawType().equals(List.class) ? Type.LIST : Type.MAP;
            return new Shape(type, Object.class, of(arguments[arguments.length - 1]));
        }
        return declared instanceof Class<?> plain ? OF_CLASS.get(plain) : ANY;
    }

    private static Type typeOf(Class<?> type) {
        return switch (type.getName().substring(type.getName().lastIndexOf('.') + 1)) {
            case "String" -> Type.STRING;
            case "Boolean" -> Type.BOOLEAN;
            case "Integer" -> Type.INT;
            case "Long" -> Type.LONG;
            case "IntOrString" -> Type.INT_OR_STRING;
            case "Quantity" -> Type.QUANTITY;
            case "ZonedDateTime", "MicroTime" -> Type.TIME;
            case "FieldsV1", "RawExtension", "Duration" -> Type.ANY;
            default -> type.getName().startsWith(MODEL) && !type.isInterface() ? Type.OBJECT : Type.ANY;
        };
    }
}
