package io.towtank.core.api.kinds;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Secrets;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The API server's rules for what the reader drops from a Secret: its values and annotations. The reader therefore
 * judges a Secret first, and notes the outcome in it. No message shows a value.
 */
public final class SecretValues {
    private static final String ACCOUNT_NAME = "kubernetes.io/service-account.name";
    private static final String SSH_KEY = "ssh-privatekey";

    /** Holds the field at fault and the refusal, on two lines; or nothing, for a valid Secret. It is never stored. */
    private static final String NOTE = "towtank/refusal";

    private SecretValues() {}

    /** As {@link Secrets#emptied}, with a note if {@link #refusal} could not tell the same from what is left. */
    public static Fields emptied(Fields secret) {
        Fields emptied = Secrets.emptied(secret);
        if (!"v1".equals(secret.get("apiVersion")) || !(emptied.get("metadata") instanceof Fields metadata)) {
            return emptied;
        }
        String note = noteOf(refusal(secret));
        return note.equals(noteOf(refusal(emptied)))
                ? emptied
                : emptied.with("metadata", metadata.with("annotations", Fields.of(NOTE, note)));
    }

    private static String noteOf(@Nullable BadInputException refusal) {
        return refusal == null ? "" : refusal.field() + "\n" + refusal.problem();
    }

    /** Why the API server would refuse the values or annotations that this manifest has, or had when it was read. */
    public static @Nullable BadInputException refusal(Fields secret) {
        Fields metadata = secret.get("metadata") instanceof Fields given ? given : Fields.EMPTY;
        Fields annotations;
        Fields decoded;
        try {
            annotations = EncodedData.strings(secret, metadata.get("annotations"), "metadata.annotations");
            decoded = EncodedData.ofSecret(secret);
        } catch (BadInputException undecodable) {
            return undecodable;
        }
        if (annotations.get(NOTE) instanceof String note) {
            int end = note.indexOf('\n');
            return end < 0 ? null : new BadInputException(note.substring(end + 1)).under(note.substring(0, end));
        }
        try {
            Validation.under("metadata.annotations", () -> NameRules.annotations(annotations));
            validate(Fields.EMPTY, decoded);
            return null;
        } catch (BadInputException problem) {
            String name = metadata.get("name") instanceof String given ? given : "";
            return new BadInputException(
                            ApiException.invalid("Secret", name, problem).getMessage())
                    .under(problem.field());
        }
    }

    /**
     * Validates a Secret that {@link EncodedData} has decoded. What is as in the version before passes, since that may
     * have been emptied.
     */
    public static void validate(Fields before, Fields secret) {
        Fields data = secret.object("data");
        validateSize(secret);
        String key = keyWithContent(secret);
        if (data.get(key) instanceof String value
                && !value.equals(before.object("data").get(key))) {
            validateContent(key, value);
        }
        if ("kubernetes.io/service-account-token".equals(secret.get("type"))
                && !namesAccount(secret)
                && (before.isEmpty() || namesAccount(before))) {
            throw Validation.required("metadata.annotations[" + ACCOUNT_NAME + "]", "");
        }
    }

    static void validateSize(Fields secret) {
        if (ConfigData.decodedBytes(secret.object("data")) + ConfigData.textBytes(secret.object("stringData"))
                > ConfigData.MAX_BYTES) {
            throw Validation.tooLong("data", ConfigData.MAX_BYTES);
        }
    }

    /** The key whose value the Secret's type has a rule for, or an empty string. */
    static String keyWithContent(Fields secret) {
        return switch (String.valueOf(secret.get("type"))) {
            case "kubernetes.io/ssh-auth" -> SSH_KEY;
            case "kubernetes.io/dockercfg" -> ".dockercfg";
            case "kubernetes.io/dockerconfigjson" -> ".dockerconfigjson";
            default -> "";
        };
    }

    static void validateContent(String key, String base64) {
        if (key.equals(SSH_KEY) && base64.isEmpty()) {
            throw Validation.required("data[" + key + "]", "");
        } else if (key.startsWith(".docker") && !isJsonObject(EncodedData.decode(base64))) {
            throw Validation.invalid("data[" + key + "]", "<secret contents redacted>", "");
        }
    }

    /** Go decodes a null as an empty map. */
    private static boolean isJsonObject(byte @Nullable [] bytes) {
        try {
            Object value = bytes == null ? "" : Json.parseValue(new String(bytes, StandardCharsets.UTF_8), "Secret");
            return value instanceof Fields || Fields.NULL.equals(value);
        } catch (BadInputException malformed) {
            return false;
        }
    }

    private static boolean namesAccount(Fields secret) {
        return secret.get("metadata") instanceof Fields metadata
                && !metadata.object("annotations").string(ACCOUNT_NAME, "").isEmpty();
    }
}
