package io.towtank.core.actor;

import io.towtank.core.model.BadInputException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A release of Kubernetes, with its default gates and flags. Give one to the builder; without one it is that of the
 * newest kubelet among the given nodes, or else 1.34. An actor gets it with {@code service(Release.class)}.
 */
public enum Release implements Extension {
    V1_33(33),
    V1_34(34),
    V1_35(35),
    V1_36(36),
    V1_37(37);

    public static final Release DEFAULT = V1_34;

    /** What is on by default from some release. */
    public enum Feature {
        POD_LEVEL_RESOURCES(34),
        DYNAMIC_RESOURCE_ALLOCATION(34),
        AUTOSCALER_CORDONS(34),
        AUTOSCALER_FREQUENT_LOOPS(35),
        CONTAINER_RESTART_RULES(35),
        HPA_CONFIGURABLE_TOLERANCE(35),
        POD_TOPOLOGY_LABELS(35),
        BALANCE_SCORES_CHANGE(36),

        IMAGE_VOLUME_LOCALITY(36),
        RELAXED_SERVICE_NAMES(36),
        RESTART_ALL_CONTAINERS(36),

        HPA_SCALE_TO_ZERO(37),
        HPA_FIRST_PASS_AT_ONCE(37),
        HUGEPAGE_AWARE_EVICTION(37),
        MAX_UNAVAILABLE_STATEFUL_SET(37),
        STORAGE_CAPACITY_SCORING(37),
        VOLUME_LIMIT_SCALING(37);

        private final int since;

        Feature(int since) {
            this.since = since;
        }

        /** Tells a user how to turn it on. */
        public String advice() {
            return "it is on from kubernetes: \"1." + since + "\"";
        }
    }

    private final int minor;

    Release(int minor) {
        this.minor = minor;
    }

    /**
     * The release of that name, such as {@code 1.36}.
     *
     * @throws BadInputException if it is not modelled
     */
    public static Release of(String name) {
        int index = names().indexOf(name);
        if (index < 0) {
            throw new BadInputException(
                    "Kubernetes " + name + " is not modelled; the releases are " + String.join(", ", names()));
        }
        return values()[index];
    }

    public static List<String> names() {
        return Stream.of(values()).map(Release::toString).toList();
    }

    /** The last release among the extensions, if there is one. */
    public static Optional<Release> among(List<Extension> extensions) {
        Release last = null;
        for (Extension extension : extensions) {
            last = extension instanceof Release release ? release : last;
        }
        return Optional.ofNullable(last);
    }

    /** The 36 of 1.36. */
    public int minor() {
        return minor;
    }

    public boolean has(Feature feature) {
        return minor >= feature.since;
    }

    @Override
    public String toString() {
        return "1." + minor;
    }
}
