package io.towtank.core.model;

/**
 * One of a pod's {@code topologySpreadConstraints}.
 *
 * @param hard whether it is {@code DoNotSchedule}
 * @param fields the constraint as it was written
 */
public record SpreadConstraint(
        int maxSkew,
        String topologyKey,
        boolean hard,
        Selector selector,
        int minDomains,
        boolean honorsNodeAffinity,
        boolean honorsTaints,
        Fields fields) {

    public static SpreadConstraint of(Fields constraint) {
        return new SpreadConstraint(
                constraint.integer("maxSkew", 1),
                constraint.string("topologyKey", ""),
                constraint.string("whenUnsatisfiable", "").equals("DoNotSchedule"),
                Selector.at(constraint, "labelSelector"),
                constraint.integer("minDomains", 1),
                constraint.string("nodeAffinityPolicy", "Honor").equals("Honor"),
                constraint.string("nodeTaintsPolicy", "Ignore").equals("Honor"),
                constraint);
    }
}
