package io.towtank.core.model;

import java.util.List;

public record Owner(
        String apiVersion, String kind, String name, String uid, boolean controller, boolean blocksOwnerDeletion) {
    private static final List<String> FLAGS = List.of("controller", "blockOwnerDeletion");

    /** The reference by which that object controls another. */
    public static Owner controller(ApiObject owner) {
        return new Owner(owner.kind().apiVersion(), owner.kind().name(), owner.name(), owner.uid(), true, true);
    }

    static Owner of(Fields reference) {
        return new Owner(
                reference.string("apiVersion", ""),
                reference.string("kind", ""),
                reference.string("name", ""),
                reference.string("uid", ""),
                reference.bool("controller", false),
                reference.bool("blockOwnerDeletion", false));
    }

    public boolean is(Kind<?> other) {
        return kind.equals(other.name()) && Kind.groupOf(apiVersion).equals(other.group());
    }

    /** The flags that a reference gives as {@code false}, which the API tells apart from those that it leaves out. */
    static Fields falseFlags(Fields reference) {
        Fields flags = Fields.EMPTY;
        for (String flag : FLAGS) {
            flags = reference.bool(flag, true) ? flags : flags.with(flag, false);
        }
        return flags;
    }

    Fields toFields(Fields falseFlags) {
        return Fields.builder()
                .put("apiVersion", apiVersion)
                .put("kind", kind)
                .put("name", name)
                .put("uid", uid)
                .putAll(falseFlags)
                .putUnlessZero("controller", controller)
                .putUnlessZero("blockOwnerDeletion", blocksOwnerDeletion)
                .build();
    }
}
