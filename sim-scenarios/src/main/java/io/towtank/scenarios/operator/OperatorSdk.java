package io.towtank.scenarios.operator;

import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes programs of Java Operator SDK reconcilers. Only this class needs the SDK on the class path. */
public final class OperatorSdk {
    private OperatorSdk() {}

    /** An operator with one reconciler, which is made anew at each start. */
    public static OperatorProgram reconciler(Function<OperatorProcess, Reconciler<?>> reconciler) {
        return new SdkOperator(
                reconciler.getClass(),
                settings -> {},
                (operator, process) -> operator.register(reconciler.apply(process)));
    }

    /**
     * An operator with settings of your own, whose reconcilers you register at each start. Towtank sets its client and
     * its executors, and starts it.
     */
    public static OperatorProgram operator(
            Consumer<ConfigurationServiceOverrider> settings, BiConsumer<Operator, OperatorProcess> register) {
        return new SdkOperator(register.getClass(), settings, register);
    }
}
