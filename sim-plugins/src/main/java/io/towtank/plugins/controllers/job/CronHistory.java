package io.towtank.plugins.controllers.job;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps a CronJob's list of active Jobs true, and the finished ones within its history limits. */
final class CronHistory {
    /** What a Job's status says of its run. A finished Job's is read once, though each sync asks. */
    private record Run(@Nullable Condition end, long startTime, long completionTime) {
        static Run of(Unstructured job) {
            return job.status()
                    .decoded(
                            Run.class,
                            status -> new Run(Jobs.end(job), status.time("startTime"), status.time("completionTime")));
        }
    }

    private CronHistory() {}

    /** Deletes the Jobs beyond the limits, and returns the CronJob's status without those that are over. */
    static Fields review(Sync sync, Collection<Unstructured> jobs) {
        Fields status = sync.owner().status();
        Map<String, Fields> listed = new LinkedHashMap<>();
        status.objects("active").forEach(reference -> listed.put(reference.string("uid", ""), reference));
        List<Fields> active = new ArrayList<>();
        List<Unstructured> succeeded = new ArrayList<>();
        List<Unstructured> failed = new ArrayList<>();
        long knownSuccess = status.time("lastSuccessfulTime");
        long lastSuccess = knownSuccess;
        for (Unstructured job : jobs) {
            Fields reference = listed.remove(job.uid());
            Run run = Run.of(job);
            Condition end = run.end();
            String name = job.name();
            if (end != null) {
                (end.type().equals(Jobs.COMPLETE) ? succeeded : failed).add(job);
                lastSuccess = Math.max(lastSuccess, run.completionTime());
                if (reference != null) {
                    sync.normal("SawCompletedJob", () -> "Saw completed job: " + name + ", condition: " + end.type());
                }
            } else if (reference != null) {
                active.add(reference);
            } else if (!job.isTerminating()) {
                sync.warning("UnexpectedJob", () -> "Saw a job that the controller did not create or forgot: " + name);
            }
        }
        listed.values()
                .forEach(gone -> sync.normal("MissingJob", () -> "Active job went missing: " + gone.get("name")));
        cut(sync, succeeded, sync.owner().spec().integer("successfulJobsHistoryLimit", 3));
        cut(sync, failed, sync.owner().spec().integer("failedJobsHistoryLimit", 1));
        Fields reviewed = status.withUnlessZero("active", active);
        return lastSuccess == knownSuccess ? reviewed : reviewed.with("lastSuccessfulTime", Times.format(lastSuccess));
    }

    private static void cut(Sync sync, List<Unstructured> jobs, int limit) {
        jobs.removeIf(Unstructured::isTerminating);
        if (jobs.size() > limit) {
            jobs.sort(Comparator.<Unstructured>comparingLong(job -> Run.of(job).startTime())
                    .thenComparing(Unstructured::name));
            jobs.subList(0, jobs.size() - limit).forEach(job -> delete(sync, job));
        }
    }

    static void delete(Sync sync, Unstructured job) {
        String name = job.name();
        sync.expect(sync.api().delete(job))
                .onSuccess(gone -> sync.normal("SuccessfulDelete", () -> "Deleted job " + name));
    }

    static Fields referenceTo(Unstructured job) {
        return Fields.builder()
                .put("kind", "Job")
                .put("namespace", job.namespace())
                .put("name", job.name())
                .put("uid", job.uid())
                .put("apiVersion", job.kind().apiVersion())
                .put("resourceVersion", Long.toString(job.meta().version()))
                .build();
    }
}
