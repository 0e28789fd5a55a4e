package io.towtank.scenarios.checks;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Selector;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/** The fields that a user gave, as one test and in words. */
record Filter<T>(Subjects subjects, List<Predicate<T>> tests, List<String> words) {
    /** The fields that {@link #identity} reads, for pods. */
    static final Form PODS = Form.EMPTY
            .field("selector", Types.TEXT, "The pods' labels.")
            .field("namespace", Types.TEXT, "The pods' namespace. The default is all.")
            .field("name", Types.TEXT, "The pod's name.");

    static <T> Filter<T> any() {
        return new Filter<>(Subjects.ALL, List.of(), List.of());
    }

    /** Which objects are meant, whatever their state: {@code selector}, {@code namespace} and {@code name}. */
    static <T extends ApiObject> Filter<T> identity(Input fields) {
        Selector selector = Names.selector(fields.get("selector"));
        Filter<T> all = new Filter<>(
                new Subjects(
                        fields.get("namespace").string(""), fields.get("name").string(""), selector),
                List.of(),
                List.of());
        Filter<T> labelled = selector.isEverything()
                ? all
                : all.and(selector.toString(), object -> selector.matches(object.labels()));
        return labelled.equal(fields, "namespace", ApiObject::namespace).equal(fields, "name", ApiObject::name);
    }

    Filter<T> and(String word, Predicate<T> test) {
        List<Predicate<T>> moreTests = new ArrayList<>(tests);
        List<String> moreWords = new ArrayList<>(words);
        moreTests.add(test);
        moreWords.add(word);
        return new Filter<>(subjects, moreTests, moreWords);
    }

    /** Also tests against the text under that key, if there is one. */
    Filter<T> text(Input fields, String key, BiPredicate<T, String> test) {
        return fields.get(key).or(this, given -> {
            String wanted = given.string();
            String shown = wanted.isEmpty() || wanted.contains(" ") ? "\"" + wanted + "\"" : wanted;
            return and(key + " " + shown, subject -> test.test(subject, wanted));
        });
    }

    Filter<T> equal(Input fields, String key, Function<T, String> field) {
        return text(fields, key, (subject, wanted) -> field.apply(subject).equals(wanted));
    }

    /** Also tests against the boolean under that key, if there is one. */
    Filter<T> flag(Input fields, String key, Predicate<T> test) {
        return fields.get(key).or(this, given -> given.bool() ? and(key, test) : and("not " + key, test.negate()));
    }

    boolean matches(T subject) {
        for (int i = 0; i < tests.size(); i++) {
            if (!tests.get(i).test(subject)) {
                return false;
            }
        }
        return true;
    }

    /** As in {@code " (app=web, ready)"}, to follow a noun; or nothing. */
    String describe() {
        return words.isEmpty() ? "" : " (" + String.join(", ", words) + ")";
    }
}
