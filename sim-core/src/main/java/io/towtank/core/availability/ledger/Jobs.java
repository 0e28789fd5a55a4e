package io.towtank.core.availability.ledger;

import io.towtank.core.model.Unstructured;
import java.util.stream.Stream;

public final class Jobs {
    private Jobs() {}

    public static int wanted(Unstructured job) {
        boolean over = job.spec().bool("suspend", false)
                || Stream.of("Complete", "Failed", "SuccessCriteriaMet", "FailureTarget")
                        .anyMatch(job.conditions()::isTrue);
        int left = job.spec().integer("completions", Integer.MAX_VALUE)
                - job.status().integer("succeeded", 0);
        return over ? 0 : Math.max(0, Math.min(job.spec().integer("parallelism", 1), left));
    }
}
