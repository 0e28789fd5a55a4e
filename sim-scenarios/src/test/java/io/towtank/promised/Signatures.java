package io.towtank.promised;

import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells out what a program can rely on of a type, one fact a line, in the same words on every JDK. */
final class Signatures {
    static final String MUST_IMPLEMENT = "abstract ";

    private Signatures() {}

    static String header(Class<?> type) {
        String kind = type.isAnnotation()
                ? "annotation"
                : type.isInterface()
                        ? "interface"
                        : type.isEnum()
                                ? "enum"
                                : type.isRecord()
                                        ? "record"
                                        : modifiers(type.getModifiers() & ~Modifier.STATIC) + "class";
        return (type.isSealed() && !type.isEnum() ? "sealed " : "") + kind + " " + name(type)
                + variables(type.getTypeParameters());
    }

    static List<String> facts(Class<?> type) {
        List<String> facts = new ArrayList<>();
        supertypes(type).forEach(supertype -> facts.add("is a " + name(supertype)));
        if (type.isRecord()) {
            facts.add("components " + list(type.getRecordComponents(), component -> component.getName()));
        }
        Class<?>[] cases = type.isSealed() && !type.isEnum() ? type.getPermittedSubclasses() : new Class<?>[0];
        if (cases.length > 0 && Stream.of(cases).allMatch(each -> Modifier.isPublic(each.getModifiers()))) {
            facts.add("permits "
                    + Stream.of(cases).map(Class::getSimpleName).sorted().collect(Collectors.joining(", ")));
        }
        // No user implements a sealed type, so it may gain any method.
        members(type)
                .map(member -> type.isSealed() ? of(member).replace(MUST_IMPLEMENT, "") : of(member))
                .forEach(facts::add);
        return facts;
    }

    static Stream<Type> supertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(supertype -> !supertype
                        .getTypeName()
                        .matches("java\\.lang\\.(Object|Record|Enum<.*|annotation\\.Annotation)"));
    }

    /** Less those that every object or enum has. */
    private static Stream<Member> members(Class<?> type) {
        return Stream.<Member[]>of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(members -> Stream.of(members)
                        .sorted(Comparator.comparing(Member::getName).thenComparing(Signatures::of)))
                .filter(member ->
                        Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers()))
                .filter(member -> !member.isSynthetic())
                .filter(member -> !member.getName().matches("equals|hashCode|toString"))
                .filter(member -> !(type.isEnum() && member.getName().matches("values|valueOf")));
    }

    private static String of(Member member) {
        if (member instanceof Field field) {
            return modifiers(field.getModifiers()) + name(field.getAnnotatedType()) + " " + field.getName();
        }
        Executable code = (Executable) member;
        String parameters = list(code.getAnnotatedParameterTypes(), Signatures::name);
        String signature = "(" + (code.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters) + ")"
                + (code.getExceptionTypes().length == 0
                        ? ""
                        : " throws " + list(code.getGenericExceptionTypes(), Signatures::name));
        if (!(code instanceof Method method)) {
            return "new" + signature;
        }
        String variables = variables(method.getTypeParameters());
        return (method.getDefaultValue() != null ? "" : modifiers(method.getModifiers() & ~Modifier.FINAL))
                + (variables.isEmpty() ? "" : variables + " ")
                + name(method.getAnnotatedReturnType()) + " " + method.getName() + signature;
    }

    private static String modifiers(int all) {
        String words =
                Modifier.toString(all & (Modifier.PROTECTED | Modifier.ABSTRACT | Modifier.STATIC | Modifier.FINAL));
        return words.isEmpty() ? "" : words + " ";
    }

    private static String variables(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : "<"
                        + list(
                                        variables,
                                        each -> each.getName() + " extends " + list(each.getBounds(), Signatures::name))
                                .replace(" extends Object", "")
                        + ">";
    }

    private static String name(AnnotatedType type) {
        return (type.isAnnotationPresent(Nullable.class) ? "@Nullable " : "") + name(type.getType());
    }

    private static String name(Type type) {
        return type.getTypeName().replaceAll("\\b(io\\.towtank|java(\\.[a-z]+)+)\\.", "");
    }

    private static <T> String list(T[] items, Function<T, String> text) {
        return Arrays.stream(items).map(text).collect(Collectors.joining(", "));
    }
}
