package io.towtank.core.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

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

    /** Written out, because linking a record's own slows every start. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Container that
                && name.equals(that.name)
                && image.equals(that.image)
                && role == that.role
                && requests.equals(that.requests)
                && limits.equals(that.limits)
                && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, image, requests, limits, fields);
    }

    /** Whether it counts for a metric of that container, or for an empty name of the whole pod. */
    public boolean isMeasuredAs(String container) {
        return role() != Role.INIT && (container.isEmpty() || container.equals(name()));
    }
}
