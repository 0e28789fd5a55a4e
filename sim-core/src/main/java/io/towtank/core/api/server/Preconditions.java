package io.towtank.core.api.server;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.ApiObject;

/** Refuses a call that was meant for another object or version. The real server words this differently by verb. */
public final class Preconditions {
    private Preconditions() {}

    /** An empty uid stands for any. */
    public static void ofWrite(ApiObject current, String uid) {
        if (!uid.isEmpty() && !uid.equals(current.uid())) {
            throw ApiException.conflict(
                    current.key(),
                    "Precondition failed: UID in precondition: " + uid + ", UID in object meta: " + current.uid());
        }
    }

    /** An empty uid or version stands for any. */
    public static void ofDeletion(ApiObject current, String uid, String version) {
        if (!uid.isEmpty() && !uid.equals(current.uid())) {
            throw mismatch(current, "UID", uid, current.uid(), "deleted and then recreated");
        }
        if (!version.isEmpty() && !version.equals(Long.toString(current.meta().version()))) {
            throw mismatch(current, "ResourceVersion", version, current.meta().version(), "modified");
        }
    }

    private static ApiException mismatch(ApiObject current, String field, String given, Object stored, String fate) {
        String group =
                current.kind().group().isEmpty() ? "" : "." + current.kind().group();
        return new ApiException(
                409,
                "Conflict",
                "Operation cannot be fulfilled on " + current.kind().name() + group + " \"" + current.name()
                        + "\": the "
                        + field + " in the precondition (" + given + ") does not match the " + field + " in record ("
                        + stored + "). The object might have been " + fate);
    }
}
