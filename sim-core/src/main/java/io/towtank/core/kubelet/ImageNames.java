package io.towtank.core.kubelet;

import io.towtank.core.api.references.References;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the names of images that a kubelet cannot parse. Those of time 0 have been running, and may be placeholders. */
final class ImageNames {
    private static final String HOST = "(?:[a-zA-Z0-9.-]+|\\[[a-fA-F0-9:]+])(?::[0-9]+)?/";
    private static final String PART = "[a-z0-9]++(?:(?:__|[._]|-++)[a-z0-9]++)*+";
    private static final String TAG = ":\\w[\\w.-]{0,127}";
    private static final String DIGEST = "@sha(?:256:[a-f0-9]{64}|384:[a-f0-9]{96}|512:[a-f0-9]{128})";
    private static final Pattern NAME =
            Pattern.compile("(?:" + HOST + ")?" + PART + "(?:/" + PART + ")*+(?:" + TAG + ")?(?:" + DIGEST + ")?");

    private final References references;
    private final Map<String, Boolean> invalid = new HashMap<>();

    ImageNames(References references) {
        this.references = references;
    }

    boolean isInvalid(String image) {
        Boolean known = invalid.get(image);
        if (known == null) {
            known = !NAME.matcher(image).matches() && !references.isImageOfTimeZero(image);
            invalid.put(image, known);
        }
        return known;
    }
}
