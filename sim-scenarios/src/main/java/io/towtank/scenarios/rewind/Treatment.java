package io.towtank.scenarios.rewind;

import io.towtank.core.api.ApiException;
import io.towtank.core.cel.Expression;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Selector;
import io.towtank.scenarios.Scenario;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.zone.ZoneRules;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** What a {@link Checkpoint} does with the objects of a class. */
enum Treatment {
    /** It is immutable, and so is all that it leads to. */
    SKIP,
    /** It is one of Towtank's own, whose fields are saved. */
    FIELDS,
    /** It is an array or a collection, whose contents are saved. */
    CONTENTS,
    /** It cannot be written to, but its elements may be. A view follows the collection behind it. */
    ELEMENTS,
    /** It may have state that cannot be reached. */
    UNKNOWN;

    /** Simulations on other threads share these, so whatever they cache must be left alone. */
    private static final List<Class<?>> IMMUTABLE = List.of(
            ApiObject.class,
            Fields.class,
            Key.class,
            Kind.class,
            Labels.class,
            Selector.class,
            PodSpec.class,
            Resources.class,
            Meta.class,
            ApiException.class,
            Document.Locator.class,
            Entry.class,
            Document.class,
            Input.class,
            Expression.class,
            Scenario.class,
            String.class,
            Boolean.class,
            Character.class,
            Integer.class,
            Long.class,
            Double.class,
            BigDecimal.class,
            BigInteger.class,
            Enum.class,
            Class.class,
            Pattern.class,
            Path.class,
            Duration.class,
            TemporalAccessor.class,
            ZoneId.class,
            ZoneRules.class,
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class);

    private static final List<Class<?>> CONTAINERS = List.of(
            ArrayList.class,
            ArrayDeque.class,
            PriorityQueue.class,
            HashSet.class,
            LinkedHashSet.class,
            TreeSet.class,
            HashMap.class,
            LinkedHashMap.class,
            TreeMap.class,
            EnumMap.class,
            IdentityHashMap.class,
            BitSet.class,
            CopyOnWriteArrayList.class,
            Collections.newSetFromMap(new HashMap<>()).getClass());

    private static final List<Class<?>> STATELESS_PARENTS = List.of(Object.class, Record.class, AbstractList.class);

    /** It is known by name, since its library is loaded only for a run that needs it. */
    private static final String COMPILED_SCHEMA = "com.networknt.schema.Schema";

    private static final Pattern OWN = Pattern.compile("io\\.towtank\\.(core|plugins|scenarios)\\..*");
    private static final Pattern READ_ONLY = Pattern.compile(
            "java\\.util\\.(ImmutableCollections\\$.*|Collections\\$(Unmodifiable|Empty|Singleton).*|Optional|KeyValueHolder)");
    /** The JDK's combinations of predicates and functions only read. */
    private static final Pattern PURE =
            Pattern.compile("java\\.util\\.function\\.(Predicate|BiPredicate|Function|UnaryOperator)\\$.*");

    private static final ClassValue<Treatment> BY_CLASS = new ClassValue<>() {
        @Override
        protected Treatment computeValue(Class<?> type) {
            return choose(type);
        }
    };

    static Treatment of(Object object) {
        return BY_CLASS.get(object.getClass());
    }

    private static Treatment choose(Class<?> type) {
        if (type == Object.class
                || IMMUTABLE.stream().anyMatch(each -> each.isAssignableFrom(type))
                || (type.getName().startsWith("java.") && Comparator.class.isAssignableFrom(type))
                || PURE.matcher(type.getName()).matches()
                || type.getName().equals(COMPILED_SCHEMA)) {
            return SKIP;
        }
        if (type.isArray() || CONTAINERS.contains(type) || EnumSet.class.isAssignableFrom(type)) {
            return CONTENTS;
        }
        if (READ_ONLY.matcher(type.getName()).matches()) {
            return ELEMENTS;
        }
        return isOwn(type) ? FIELDS : UNKNOWN;
    }

    /** Whether Towtank declares all of its state. */
    static boolean isOwn(Class<?> type) {
        Class<?> parent = type.getSuperclass();
        return OWN.matcher(type.getName()).matches()
                && parent != null
                && (STATELESS_PARENTS.contains(parent) || isOwn(parent));
    }
}
