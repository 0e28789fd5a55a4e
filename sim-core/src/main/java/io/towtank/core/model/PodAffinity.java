package io.towtank.core.model;

import java.util.List;

public record PodAffinity(List<Term> required, List<Term> preferred) {
    /**
     * The pods that one rule is about, and the label whose value makes nodes one domain.
     *
     * @param weight 0 for a required term
     * @param namespaceSelector {@link Selector#NOTHING} when it is left out
     */
    public record Term(
            Selector selector, List<String> namespaces, Selector namespaceSelector, String topologyKey, int weight) {
        static Term of(Fields term, int weight) {
            return new Term(
                    Selector.at(term, "labelSelector"),
                    term.strings("namespaces"),
                    Selector.at(term, "namespaceSelector"),
                    term.string("topologyKey", ""),
                    weight);
        }

        /** The namespaces that the term names; that of its own pod when it neither names nor selects any. */
        public List<String> namedNamespaces(String own) {
            return namespaces.isEmpty() && namespaceSelector.isNothing() ? List.of(own) : namespaces;
        }
    }

    private static final PodAffinity NONE = new PodAffinity(List.of(), List.of());

    static PodAffinity of(Fields affinity) {
        return affinity.isEmpty()
                ? NONE
                : new PodAffinity(
                        affinity.objects(NodeAffinity.REQUIRED, term -> Term.of(term, 0)),
                        affinity.objects(
                                NodeAffinity.PREFERRED,
                                each -> each.object(
                                        "podAffinityTerm", term -> Term.of(term, each.integer("weight", 0)))));
    }

    public boolean isEmpty() {
        return required.isEmpty() && preferred.isEmpty();
    }
}
