package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.requiredOneOf;
import static io.towtank.core.api.rules.Validation.text;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

/** RoleBindings and ClusterRoleBindings. */
final class RoleBindings extends KindRules<Unstructured> {
    RoleBindings(Kind<Unstructured> kind) {
        super(kind);
    }

    @Override
    public void validateName(String name) {
        Roles.validatePathSegment("metadata.name", name);
    }

    @Override
    public Unstructured withDefaults(Unstructured binding) {
        Fields body = binding.body().edit("roleRef", this::withGroup);
        return binding.withBody(body.withUnlessZero(
                "subjects", body.objects("subjects", subject -> isAccount(subject) ? subject : withGroup(subject))));
    }

    private Fields withGroup(Fields reference) {
        return reference.string("apiGroup", "").isEmpty() ? reference.with("apiGroup", kind().group()) : reference;
    }

    private static boolean isAccount(Fields subject) {
        return "ServiceAccount".equals(subject.get("kind"));
    }

    @Override
    public void validate(Unstructured binding) {
        Fields role = binding.body().object("roleRef");
        under("roleRef", () -> {
            oneOf(role, "apiGroup", kind().group());
            if (kind().isNamespaced()) {
                requiredOneOf(role, "kind", "Role", "ClusterRole");
            } else {
                requiredOneOf(role, "kind", "ClusterRole");
            }
            Roles.validatePathSegment("name", text(role, "name"));
        });
        forEach(binding.body(), "subjects", this::validateSubject);
    }

    private void validateSubject(Fields subject) {
        String name = text(subject, "name");
        requiredOneOf(subject, "kind", "ServiceAccount", "User", "Group");
        oneOf(subject, "apiGroup", isAccount(subject) ? "" : kind().group());
        if (isAccount(subject)) {
            NameRules.subdomain("name", name);
            if (!kind().isNamespaced()) {
                text(subject, "namespace");
            }
        }
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        validate(after);
        Fields role = after.body().object("roleRef");
        if (!before.body().object("roleRef").equals(role)) {
            throw invalid(
                    "roleRef",
                    Fields.of("APIGroup", role.get("apiGroup"), "Kind", role.get("kind"), "Name", role.get("name")),
                    "cannot change roleRef");
        }
    }
}
