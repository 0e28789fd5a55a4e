package io.towtank.core.api.server;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.List;
import java.util.stream.Stream;

/** What follows from the rule that time 0 is a cluster that has been running. */
public final class TimeZero {
    private static final long NODE_AGE = Times.DAY;
    private static final List<String> RUN_TO_COMPLETION = List.of("Job", "Pod");
    private static final List<String> AFTER_THE_RELEASE = List.of(
            "test", "test-success", "test-failure", "pre-delete", "post-delete", "pre-rollback", "post-rollback");

    private TimeZero() {}

    /** When a node was created that is first seen now: long ago at time 0, and otherwise now. */
    public static long nodeCreationTime(long start, long now) {
        return now == start ? Math.max(0, start - NODE_AGE) : now;
    }

    /**
     * Whether this is a Helm hook that an installed release no longer has: a Job or a Pod, one that Helm deletes on
     * success, or one that no install or upgrade creates. Helm leaves any other hook in place, and a dump shows what is
     * really there.
     */
    static boolean isFinishedHook(Document document) {
        if (!(document.content().get("metadata") instanceof Fields metadata)
                || !(metadata.get("annotations") instanceof Fields annotations)
                || !annotations.has("helm.sh/hook")
                || metadata.has("uid")) {
            return false;
        }
        boolean deleted = words(annotations, "helm.sh/hook-delete-policy").anyMatch("hook-succeeded"::equalsIgnoreCase)
                && !document.kind().equals("CustomResourceDefinition");
        return deleted
                || RUN_TO_COMPLETION.contains(document.kind())
                || words(annotations, "helm.sh/hook").allMatch(AFTER_THE_RELEASE::contains);
    }

    private static Stream<String> words(Fields annotations, String key) {
        return Stream.of(String.valueOf(annotations.get(key)).split(",", -1)).map(String::strip);
    }
}
