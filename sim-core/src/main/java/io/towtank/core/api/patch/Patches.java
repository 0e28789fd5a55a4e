package io.towtank.core.api.patch;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Secrets;

/** The API's patch formats. In both, {@link Fields#NULL} removes a key. */
public final class Patches {

    public enum Type {
        /** RFC 7386: objects are merged, and lists are replaced. */
        MERGE,
        /** As kubectl's default: the lists that have a merge key are merged by it, and {@code $patch} directs. */
        STRATEGIC
    }

    private Patches() {}

    public static Fields merge(Fields target, Fields patch) {
        return new StrategicMerge(null, false).merge(target, patch, Fields.EMPTY);
    }

    public static Fields strategic(KindRules<?> kind, Fields target, Fields patch) {
        return new StrategicMerge(kind, false).merge(target, patch, Fields.EMPTY);
    }

    /** The live object after {@code kubectl apply}, which removes only what the manifest last applied had set. */
    public static Fields threeWay(KindRules<?> kind, Fields live, Fields manifest, Fields lastApplied) {
        boolean custom = Schema.isCustom(kind.apiVersion());
        return new StrategicMerge(custom ? null : kind, true).merge(live, manifest, lastApplied);
    }

    /**
     * The object after a user's patch, checked against its kind's {@link Schema}. To change a stored object, call this
     * inside {@link ApiServer#patch}.
     *
     * @throws BadInputException at the place in the patch that is at fault
     */
    public static <T extends ApiObject> T apply(Kinds kinds, T object, Type type, Document patch, Reporter reporter) {
        try {
            Fields before = object.toFields();
            // A patch names no kind, so the reader could not know that it holds a Secret's values.
            Fields given = object.kind().equals(Kind.SECRET) ? Secrets.emptied(patch.content()) : patch.content();
            Fields after = type == Type.MERGE ? merge(before, given) : strategic(kinds.of(object), before, given);
            new Schema().check(new Document(after, patch.locator()), reporter);
            @SuppressWarnings("unchecked") // A kind decodes to the class of its objects.
            T patched = (T) object.kind().decode(after);
            return patched;
        } catch (BadInputException problem) {
            throw patch.locate(problem);
        }
    }
}
