package io.towtank.core.model;

import java.util.List;

/** Terms of which a node must meet one, as in a required node affinity. */
public record NodeSelector(List<Term> terms) {
    /** Requirements on a node's labels and on its {@code metadata.name}. A term without any matches no node. */
    public record Term(List<Requirement> labels, List<Requirement> names) {
        static Term of(Fields term) {
            return new Term(
                    term.objects("matchExpressions", Requirement::of), term.objects("matchFields", Requirement::of));
        }

        /** Whether the node meets all its requirements. A term without any matches no node. */
        public boolean matches(Node node) {
            for (int i = 0; i < labels.size(); i++) {
                if (!labels.get(i).matches(node.labels())) {
                    return false;
                }
            }
            for (int i = 0; i < names.size(); i++) {
                if (!names.get(i).accepts(node.name())) {
                    return false;
                }
            }
            return !labels.isEmpty() || !names.isEmpty();
        }
    }

    public record Preference(int weight, Term term) {
        static Preference of(Fields preference) {
            return new Preference(preference.integer("weight", 0), preference.object("preference", Term::of));
        }
    }

    public static NodeSelector of(Fields selector) {
        return selector.decoded(
                NodeSelector.class, fields -> new NodeSelector(fields.objects("nodeSelectorTerms", Term::of)));
    }

    public boolean matches(Node node) {
        for (int i = 0; i < terms.size(); i++) {
            if (terms.get(i).matches(node)) {
                return true;
            }
        }
        return false;
    }
}
