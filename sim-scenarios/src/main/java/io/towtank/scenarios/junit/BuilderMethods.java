package io.towtank.scenarios.junit;

import io.towtank.core.SimulationBuilder;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Calls a test's {@link BeforeSimulation} methods. */
final class BuilderMethods {
    private BuilderMethods() {}

    static void call(ExtensionContext context, SimulationBuilder builder) {
        for (Object test : context.getRequiredTestInstances().getAllInstances()) {
            for (Method method : AnnotationSupport.findAnnotatedMethods(
                    test.getClass(), BeforeSimulation.class, HierarchyTraversalMode.TOP_DOWN)) {
                if (!List.of(method.getParameterTypes()).equals(List.of(SimulationBuilder.class))) {
                    throw new ExtensionConfigurationException("the @BeforeSimulation method " + method.getName()
                            + " must take a SimulationBuilder, and nothing else");
                }
                ReflectionSupport.invokeMethod(method, test, builder);
            }
        }
    }
}
