package io.towtank.scenarios.operator;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells the code of a user's project from libraries, given one class of it. The project has that class's jar, all
 * folders of classes, and the classes of other jars whose package begins with the same two words.
 */
final class OperatorCode {
    private static final Pattern LIBRARIES = Pattern.compile("(javax?|jdk|sun|io/fabric8/(kubernetes|openshift)"
            + "|io/javaoperatorsdk/operator/(api|health|processing)|io/towtank/(core|plugins|scenarios))/.*"
            + "|io/javaoperatorsdk/operator/[^/]*");

    private static final ClassValue<OperatorCode> PROJECTS = new ClassValue<>() {
        @Override
        protected OperatorCode computeValue(Class<?> type) {
            return new OperatorCode(type);
        }
    };

    private final Class<?> start;
    private final String jar;
    private final String organization;
    private final Map<String, Optional<URL>> files = new ConcurrentHashMap<>();

    private OperatorCode(Class<?> start) {
        this.start = start;
        URL home = start.getResource("/" + nameOf(start) + ".class");
        this.jar = home == null ? "" : jarOf(home);
        this.organization = organizationOf(nameOf(start));
    }

    static OperatorCode around(Class<?> type) {
        return PROJECTS.get(declaring(type));
    }

    /** A lambda has no class file; its body is in the class that declares it. */
    private static Class<?> declaring(Class<?> type) {
        return type.isHidden() ? type.getNestHost() : type;
    }

    private static String nameOf(Class<?> type) {
        return declaring(type).getName().replace('.', '/');
    }

    private static String jarOf(URL file) {
        return file.getPath().split("!/", 2)[0];
    }

    private static String organizationOf(String className) {
        return className.replaceFirst("^([^/]+/[^/]+)/.*", "$1");
    }

    boolean contains(Class<?> type) {
        return fileOf(nameOf(type)).isPresent();
    }

    private Optional<URL> fileOf(String className) {
        return files.computeIfAbsent(
                className,
                name -> LIBRARIES.matcher(name).matches() && !name.equals(nameOf(start))
                        ? Optional.empty()
                        : Optional.ofNullable(start.getResource("/" + name + ".class"))
                                .filter(file -> file.getProtocol().equals("file")
                                        || jarOf(file).equals(jar)
                                        || organizationOf(name).equals(organization)));
    }

    /** The given class and the project's classes that it refers to, directly or not, by their names. */
    Map<String, ConstantPool> reachableClasses() {
        Map<String, ConstantPool> found = new TreeMap<>();
        Set<String> seen = new HashSet<>(List.of(nameOf(start)));
        for (Deque<String> next = new ArrayDeque<>(seen); !next.isEmpty(); ) {
            String name = next.remove();
            fileOf(name).map(ConstantPool::read).ifPresent(pool -> {
                found.put(name.replace('/', '.'), pool);
                pool.typesUsedBy(name).stream().filter(seen::add).forEach(next::add);
            });
        }
        return found;
    }

    /** That object, and all that it holds through the fields of the project's classes and through collections. */
    List<Object> reachableObjects(Object root) {
        List<Object> found = new ArrayList<>(List.of(root));
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        seen.add(root);
        for (int index = 0; index < found.size(); index++) {
            for (Object held : heldBy(found.get(index))) {
                if (held != null && seen.add(held)) {
                    found.add(held);
                }
            }
        }
        return found;
    }

    private Collection<? extends @Nullable Object> heldBy(Object owner) {
        if (owner instanceof Object[] array) {
            return Arrays.asList(array);
        } else if (owner instanceof Optional<?> optional) {
            return optional.stream().toList();
        } else if (owner instanceof Collection<?> collection) {
            return new ArrayList<>(collection);
        } else if (owner instanceof Map<?, ?> map) {
            return new ArrayList<>(map.values());
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (Class<?> type = owner.getClass(); type != null && contains(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!field.getType().isPrimitive() && field.trySetAccessible()) {
                    values.add(Internals.read(field, Modifier.isStatic(field.getModifiers()) ? null : owner));
                }
            }
        }
        return values;
    }
}
