package io.towtank.core.api.admission;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.api.store.Storage;
import io.towtank.core.manifest.reader.Memo;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.function.Predicate;

/** The admission plugin PodSecurity, in the mode {@code enforce} and without exemptions. */
final class PodSecurity implements AdmissionPlugin {
    private static final String LEVEL = "pod-security.kubernetes.io/enforce";
    private static final String VERSION = LEVEL + "-version";
    private static final String PRIVILEGED = "privileged";
    private static final String RESTRICTED = "restricted";
    private static final String LATEST = "latest";

    private final Storage storage;
    private final Memo<Question, List<String>> violations = new Memo<>();

    private record Question(boolean restricted, int minor, Fields spec, Fields annotations) {}

    PodSecurity(Storage storage) {
        this.storage = storage;
    }

    @Override
    public void validate(ApiObject object, Request request) {
        if (request.snapshot()) {
            return;
        }
        if (object instanceof Pod pod) {
            if (!(request.before() instanceof Pod old) || !images(old).equals(images(pod))) {
                enforce(pod);
            }
        } else if (object.kind().equals(Kind.NAMESPACE)) {
            checkLabel(object, request, LEVEL, PodSecurity::isLevel, "must be one of privileged, baseline, restricted");
            checkLabel(object, request, VERSION, PodSecurity::isVersion, "must be \"latest\" or \"v1.x\"");
        }
    }

    private void enforce(Pod pod) {
        Unstructured namespace = storage.get(Kind.NAMESPACE.key(pod.namespace()));
        Labels labels = namespace == null ? Labels.NONE : namespace.labels();
        String given = labels.get(LEVEL);
        if (given == null || given.equals(PRIVILEGED)) {
            return;
        }
        // As upstream, a malformed label counts as the strictest value.
        String level = isLevel(given) ? given : RESTRICTED;
        String pinned = labels.get(VERSION);
        String version = pinned != null && isVersion(pinned) ? pinned : LATEST;
        int minor = version.equals(LATEST) ? Integer.MAX_VALUE : Integer.parseInt(version.substring("v1.".length()));
        Question question = new Question(
                level.equals(RESTRICTED), minor, pod.specFields(), pod.meta().annotations());
        List<String> found = violations.get(question);
        if (found == null) {
            found = PodSecurityStandards.violations(pod, question.restricted(), minor);
            violations.put(question, found);
        }
        if (!found.isEmpty()) {
            throw ApiException.forbidden(
                    pod.key(),
                    "spec",
                    "violates PodSecurity \"" + level + ":" + version + "\": " + String.join(", ", found));
        }
    }

    private static List<String> images(Pod pod) {
        return pod.spec().allContainers().stream().map(Container::image).toList();
    }

    private static void checkLabel(
            ApiObject namespace, Request request, String key, Predicate<String> valid, String rule) {
        String value = namespace.labels().get(key);
        ApiObject before = request.before();
        if (value != null
                && !valid.test(value)
                && (before == null || !value.equals(before.labels().get(key)))) {
            throw Validation.invalid("metadata.labels[" + key + "]", value, rule);
        }
    }

    private static boolean isLevel(String value) {
        return List.of(PRIVILEGED, "baseline", RESTRICTED).contains(value);
    }

    private static boolean isVersion(String value) {
        return value.equals(LATEST) || value.matches("v1\\.(0|[1-9]\\d{0,8})");
    }
}
