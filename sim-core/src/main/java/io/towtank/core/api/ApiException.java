package io.towtank.core.api;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;

/** The API server's refusal of a call, with the status code, reason and message of the real one. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int code;
    private final String reason;
    private final String field;
    private String causeReason = "";
    private String causeMessage = "";

    public ApiException(int code, String reason, String message) {
        this(code, reason, message, "");
    }

    private ApiException(int code, String reason, String message, String field) {
        // Refusals are routine in a busy cluster, so they skip the cost of a stack trace.
        super(message, null, false, false);
        this.code = code;
        this.reason = reason;
        this.field = field;
    }

    public static ApiException notFound(Key<?> key) {
        return new ApiException(404, "NotFound", subject(key) + " not found");
    }

    public static ApiException alreadyExists(Key<?> key) {
        return new ApiException(409, "AlreadyExists", subject(key) + " already exists", "metadata.name");
    }

    /** 409 {@code Conflict}: the object is not as the caller took it to be. */
    public static ApiException conflict(Key<?> key, String why) {
        return new ApiException(409, "Conflict", "Operation cannot be fulfilled on " + subject(key) + ": " + why);
    }

    /** 403 {@code Forbidden}: admission refuses the object, for that field or, if it is empty, as a whole. */
    public static ApiException forbidden(Key<?> key, String field, String why) {
        return new ApiException(403, "Forbidden", subject(key) + " is forbidden: " + why, field);
    }

    public static ApiException invalid(Key<?> key, BadInputException problem) {
        String group = key.kind().group().isEmpty() ? "" : "." + key.kind().group();
        return invalid(key.kind().name() + group, key.name(), problem);
    }

    /** For what is never stored, such as a request's options. The kind has its group, as in {@code ListOptions.meta.k8s.io}. */
    public static ApiException invalid(String kind, String name, BadInputException problem) {
        String where = problem.field().isEmpty() ? "" : problem.field() + ": ";
        String message = kind + " \"" + name + "\" is invalid: " + where + problem.problem();
        return new ApiException(422, "Invalid", message, problem.field());
    }

    /** The message for an object that cannot be decoded. */
    public static String cannotBeHandled(Fields object, String why) {
        String kind = object.string("kind", "");
        String version = object.string("apiVersion", "").replaceFirst(".*/", "");
        return kind + " in version \"" + version + "\" cannot be handled as a " + kind + ": " + why;
    }

    private static String subject(Key<?> key) {
        return key.kind() + " \"" + key.name() + "\"";
    }

    /** The same refusal, with an entry for the {@code details.causes} of its {@code Status}. */
    public ApiException withCause(String type, String text) {
        ApiException copy = new ApiException(code, reason, getMessage(), field);
        copy.causeReason = type;
        copy.causeMessage = text;
        return copy;
    }

    /** The {@code reason} and {@code message} of its cause, such as the budget that refuses an eviction; or nothing. */
    public Fields statusCause() {
        return Fields.EMPTY.withUnlessZero("reason", causeReason).withUnlessZero("message", causeMessage);
    }

    /** The HTTP status code. */
    public int code() {
        return code;
    }

    /** As in a {@code Status}: {@code NotFound}, {@code Conflict}, {@code TooManyRequests} and so on. */
    public String reason() {
        return reason;
    }

    /** The path of the field at fault, or an empty text. */
    public String field() {
        return field;
    }

    public boolean isNotFound() {
        return code == 404;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
