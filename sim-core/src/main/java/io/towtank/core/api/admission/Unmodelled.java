package io.towtank.core.api.admission;

import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.store.Storage;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Unstructured;

/** Reports the writes after which a real cluster would do more than this one. */
record Unmodelled(Storage storage) implements AdmissionPlugin {
    static final Gap FOREIGN_OWNER = new Gap("foreign-owner", "An owner reference leads into another namespace.");

    @Override
    public void validate(ApiObject object, Request request) {
        ApiObject before = request.before();
        if (before == null
                ? request.isNew()
                : !before.meta().owners().equals(object.meta().owners())) {
            checkOwners(object, request.reporter());
        }
        if (before instanceof Unstructured old
                && object.kind().equals(Kind.PERSISTENT_VOLUME_CLAIM)
                && !old.spec()
                        .object("resources")
                        .equals(((Unstructured) object).spec().object("resources"))) {
            String text = "resizing is not modelled: a claim that asks for more keeps its volume's size";
            request.reporter().report(Diagnostic.finding("claim-resize", text).about(object.key()));
        }
    }

    private void checkOwners(ApiObject object, Reporter reporter) {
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
