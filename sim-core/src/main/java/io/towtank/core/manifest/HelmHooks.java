package io.towtank.core.manifest;

import io.towtank.core.model.Fields;
import java.util.List;
import java.util.stream.Stream;

/** Reads the annotations by which Helm runs an object around a release. A dump shows what is there, and has no hooks. */
public final class HelmHooks {
    private static final String HOOK = "helm.sh/hook";
    private static final List<String> RUN_TO_COMPLETION = List.of("Job", "Pod");
    private static final List<String> AFTER_THE_RELEASE = List.of(
            "test", "test-success", "test-failure", "pre-delete", "post-delete", "pre-rollback", "post-rollback");

    private HelmHooks() {}

    /** Whether an installed release no longer has this hook. Helm leaves any other in place. */
    public static boolean isFinished(Document document) {
        Fields annotations = annotationsOfHook(document);
        if (annotations.isEmpty()) {
            return false;
        }
        boolean deleted = words(annotations, "helm.sh/hook-delete-policy").anyMatch("hook-succeeded"::equalsIgnoreCase)
                && !document.kind().equals("CustomResourceDefinition");
        return deleted || runsToCompletion(document) || runsOnlyLater(document);
    }

    /** Whether it is a hook that Helm waits for: a Job or a Pod. */
    public static boolean runsToCompletion(Document document) {
        return RUN_TO_COMPLETION.contains(document.kind())
                && annotationsOfHook(document).has(HOOK);
    }

    /** Whether it is a hook that no install or upgrade creates. */
    public static boolean runsOnlyLater(Document document) {
        Fields annotations = annotationsOfHook(document);
        return annotations.has(HOOK) && words(annotations, HOOK).allMatch(AFTER_THE_RELEASE::contains);
    }

    private static Fields annotationsOfHook(Document document) {
        return document.content().get("metadata") instanceof Fields metadata
                        && metadata.get("annotations") instanceof Fields annotations
                        && annotations.has(HOOK)
                        && !metadata.has("uid")
                ? annotations
                : Fields.EMPTY;
    }

    private static Stream<String> words(Fields annotations, String key) {
        return annotations.get(key) instanceof String text
                ? Stream.of(text.split(",", -1)).map(String::strip)
                : Stream.empty();
    }
}
