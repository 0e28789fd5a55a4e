package io.towtank.scenarios.steps;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;

/** Makes the Jobs that try a pod template once. A container runs for ever unless it is told otherwise, but these end. */
public final class TrialJobs {
    private static final String RUN_FOR = "towtank/run-for";
    private static final String SHORT_RUN = "10s";
    private static final int LONGEST_NAME = 63;

    private TrialJobs() {}

    /** The manifest of the Job {@code NAME-manual}. An empty namespace is left out. */
    public static Fields of(String namespace, String name, Fields spec) {
        return Fields.of("apiVersion", "batch/v1", "kind", Kind.JOB.name())
                .with("metadata", Fields.of("name", suffixed(name, "-manual")).withUnlessZero("namespace", namespace))
                .with("spec", withShortRun(spec));
    }

    public static String suffixed(String name, String suffix) {
        return name.substring(0, Math.min(name.length(), LONGEST_NAME - suffix.length())) + suffix;
    }

    /** The spec of a Job, whose containers end unless an annotation says when. */
    public static Fields withShortRun(Fields jobSpec) {
        return jobSpec.edit("template", TrialJobs::podWithShortRun);
    }

    public static Fields podWithShortRun(Fields pod) {
        return pod.edit("metadata", meta -> meta.edit("annotations", all -> all.withDefault(RUN_FOR, SHORT_RUN)));
    }
}
