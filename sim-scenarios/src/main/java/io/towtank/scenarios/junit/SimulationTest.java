package io.towtank.scenarios.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that is run once for each seed, with a fresh {@code Simulation} at time 0. The test and its {@code BeforeEach}
 * and {@code AfterEach} methods may take it as a parameter, or its {@code Play}. A {@code KubernetesClient} or a
 * {@code KubernetesApi} among the parameters serves the simulation until the run is over. A {@link
 * BeforeSimulation} method gives it plugins and settings.
 *
 * <p>A failure names its seed. {@code -Dtowtank.seed=N}, or {@code TOWTANK_SEED=N} in the environment, plays that one
 * alone.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(SeedRuns.class)
public @interface SimulationTest {
    /**
     * A scenario's file or folder, or the name of a bundled one. Its steps act as the test lets time pass, and a check
     * of its that has failed by the end of the test fails the test. The default is a cluster without nodes or pods.
     */
    String scenario() default "";

    /** How many seeds are played: the scenario's own, which by default is 1, and those after it. */
    int seeds() default 1;

    /** Whether each seed also holds back a few deliveries, as with {@code --hunt}, to bring out rare races. */
    boolean hunt() default false;
}
