package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.RetryInfo;
import java.util.Locale;
import java.util.Map;

/** Shows the errors of reconcilers, which the SDK only logs. */
record FailedReconciliations(RunningProcess process) implements Metrics {
    @Override
    public void reconciliationFailed(HasMetadata resource, RetryInfo retry, Exception error, Map<String, Object> tags) {
        if (process.isKilled()) {
            return;
        }
        String failure = resource.getKind().toLowerCase(Locale.ROOT) + "/"
                + resource.getMetadata().getName() + ": " + RunningProcess.rootCause(error);
        process.note("failed to reconcile " + failure);
        if (retry.isLastAttempt()) {
            process.warn("operator-failed", "has spent its retries on " + failure);
        }
    }
}
