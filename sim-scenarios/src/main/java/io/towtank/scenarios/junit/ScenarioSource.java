package io.towtank.scenarios.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.provider.ArgumentsSource;

/** Feeds a {@code ParameterizedTest} with one {@code Scenario} at a time. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@ArgumentsSource(ScenarioArguments.class)
public @interface ScenarioSource {
    /** Files, names of bundled scenarios, and folders, which are searched as {@link ScenarioTests#in} does. */
    String[] value();
}
