package io.towtank.core.model;

/**
 * A container of a pod's spec.
 *
 * @param fields the container as it is stored, for what is not compiled here
 */
public record Container(String name, String image, Role role, Resources requests, Resources limits, Fields fields) {
    public enum Role {
        /** An init container runs to completion before the next container starts. */
        INIT,
        /** An init container with {@code restartPolicy: Always}, which stays beside the main ones. */
        SIDECAR,
        MAIN
    }

    static Container main(Fields container) {
        return of(container, Role.MAIN);
    }

    static Container init(Fields container) {
        return of(container, container.string("restartPolicy", "").equals("Always") ? Role.SIDECAR : Role.INIT);
    }

    private static Container of(Fields container, Role role) {
        return new Container(
                container.string("name", ""),
                container.string("image", ""),
                role,
                container.object("resources", resources -> resources.object("requests", Resources::of)),
                container.object("resources", resources -> resources.object("limits", Resources::of)),
                container);
    }
}
