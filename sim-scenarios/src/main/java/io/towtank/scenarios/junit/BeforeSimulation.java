package io.towtank.scenarios.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A method that gets the {@code SimulationBuilder} of each run of its class's {@link SimulationTest}s, to add plugins,
 * actors, configurations or settings. It overrides the scenario, but must not change the seed or
 * the hunting mode.
 *
 * <pre>{@code
 * @BeforeSimulation
 * void configure(SimulationBuilder builder) {
 *     builder.with(myPlugin).timing(Timing.instant());
 * }
 * }</pre>
 *
 * <p>It is called before the {@code BeforeEach} methods, and after those of its kind in superclasses and, for a {@code
 * Nested} class, in the enclosing ones.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface BeforeSimulation {}
