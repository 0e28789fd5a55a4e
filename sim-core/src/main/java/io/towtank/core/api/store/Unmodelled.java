package io.towtank.core.api.store;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Unstructured;

/** Reports the writes after which a real cluster would do more than this one. */
final class Unmodelled {
    static final Gap FOREIGN_OWNER = new Gap("foreign-owner", "An owner reference leads into another namespace.");

    private Unmodelled() {}

    static void inClaim(Unstructured before, Unstructured after, Reporter reporter) {
        if (!before.spec().object("resources").equals(after.spec().object("resources"))) {
            String text = "resizing is not modelled: a claim that asks for more keeps its volume's size";
            reporter.report(Diagnostic.finding("claim-resize", text).about(after.key()));
        }
    }

    static void inOwners(ApiObject object, Storage storage, Reporter reporter) {
        for (Owner reference : object.meta().owners()) {
            ApiObject owner = storage.findNamespaced(reference, object.namespace());
            if (owner != null && !owner.namespace().equals(object.namespace())) {
                String really = object.kind().isNamespaced()
                        ? "takes that owner as gone, and deletes an object that has no other"
                        : "never collects a cluster-wide object that has such an owner";
                reporter.report(FOREIGN_OWNER.about(
                        object.key(),
                        "an owner reference across namespaces is followed, to the " + reference.kind() + " "
                                + owner.key() + ": the real garbage collector " + really));
            }
        }
    }
}
