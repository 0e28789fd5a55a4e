package io.towtank.scenarios.checks;

import io.towtank.core.api.ApiServer;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code skew}: over the Ready nodes' domains, most pods less fewest pods lies within bounds. */
record SkewCheck(Filter<Pod> pods, String topologyKey, Count bounds) implements Check {
    static final CheckKind KIND = new CheckKind(
            Form.EMPTY
                    .required(
                            "skew",
                            Form.EMPTY
                                    .field("selector", Types.TEXT, "The pods' labels.")
                                    .field("namespace", Types.TEXT, "The pods' namespace. The default is all.")
                                    .required(
                                            "topologyKey", Types.TEXT, "The node label whose values are the domains."),
                            "Over the Ready nodes' domains, most pods less fewest pods lies within the bounds.")
                    .field("min", Types.COUNT, "The least difference.")
                    .field("max", Types.COUNT, "The greatest difference.")
                    .atLeastOne("min", "max"),
            SkewCheck::read);

    private static final int DOMAINS_SHOWN = 12;

    static Check read(Input check) {
        Input skew = check.get("skew");
        return new SkewCheck(
                Filter.identity(skew), skew.get("topologyKey").string(), Count.read(check.without("skew")));
    }

    @Override
    public String expected() {
        return "a difference of " + bounds.of("pod") + pods.describe() + " across " + topologyKey;
    }

    @Override
    public Probe probe(Roster roster) {
        return new Spread(roster.simulation().server());
    }

    private record Domain(int nodes, int pods) {}

    private final class Spread implements Probe {
        private final ApiServer server;
        private final Map<String, Integer> podsOnNode = new HashMap<>();
        private final Map<String, String> domainOfReadyNode = new HashMap<>();
        private final Map<String, Domain> domains = new TreeMap<>();
        private final TreeMap<Integer, Integer> domainsWithThatManyPods = new TreeMap<>();
        private boolean sawPod;
        private boolean sawDomain;

        Spread(ApiServer server) {
            this.server = server;
            server.list(Kind.NODE).forEach(node -> place(node.name(), node));
            server.list(Kind.POD).forEach(pod -> count(nodeOf(pod), 1));
        }

        @Override
        public boolean observe(Entry entry) {
            if (!(entry instanceof Change change)) {
                return false;
            }
            if (change.object() instanceof Node node) {
                return place(node.name(), change.removed() ? null : node);
            }
            String from = nodeOf(change.before());
            String to = nodeOf(change.after());
            if (from.equals(to)) {
                return false;
            }
            count(from, -1);
            count(to, 1);
            return true;
        }

        /** The node that this pod counts for, or an empty text. */
        private String nodeOf(@Nullable ApiObject object) {
            if (object instanceof Pod pod && pods.matches(pod)) {
                sawPod = true;
                return pod.isActive() ? pod.nodeName() : "";
            }
            return "";
        }

        private void count(String node, int more) {
            if (!node.isEmpty()) {
                add(podsOnNode, node, more);
                adjust(domainOfReadyNode.get(node), 0, more);
            }
        }

        private boolean place(String name, @Nullable Node node) {
            String to = node != null && node.isReady() ? node.labels().get(topologyKey) : null;
            String from = to == null ? domainOfReadyNode.remove(name) : domainOfReadyNode.put(name, to);
            if (Objects.equals(from, to)) {
                return false;
            }
            sawDomain = true;
            int held = podsOnNode.getOrDefault(name, 0);
            adjust(from, -1, -held);
            adjust(to, 1, held);
            return true;
        }

        private void adjust(@Nullable String name, int moreNodes, int morePods) {
            if (name == null) {
                return;
            }
            Domain domain = domains.remove(name);
            if (domain == null) {
                domain = new Domain(0, 0);
            } else {
                add(domainsWithThatManyPods, domain.pods(), -1);
            }
            if (domain.nodes() + moreNodes > 0) {
                domains.put(name, new Domain(domain.nodes() + moreNodes, domain.pods() + morePods));
                add(domainsWithThatManyPods, domain.pods() + morePods, 1);
            }
        }

        private static <K> void add(Map<K, Integer> counts, K key, int more) {
            if (counts.merge(key, more, Integer::sum) == 0) {
                counts.remove(key);
            }
        }

        private int skew() {
            return domains.isEmpty() ? 0 : domainsWithThatManyPods.lastKey() - domainsWithThatManyPods.firstKey();
        }

        @Override
        public boolean holds() {
            return bounds.allows(skew());
        }

        @Override
        public long excess() {
            return bounds.excess(skew());
        }

        @Override
        public String found() {
            return skew()
                    + domains.entrySet().stream()
                            .limit(DOMAINS_SHOWN)
                            .map(domain ->
                                    domain.getKey() + ": " + domain.getValue().pods())
                            .collect(Collectors.joining(", ", " (", domains.size() > DOMAINS_SHOWN ? ", ...)" : ")"));
        }

        @Override
        public List<Pod> witnesses() {
            return server.list(Kind.POD).stream().filter(pods::matches).toList();
        }

        @Override
        public Optional<String> doubt() {
            if (!sawDomain) {
                return Optional.of("no Ready node had the label " + topologyKey + " in the whole run");
            }
            return sawPod
                    ? Optional.empty()
                    : Optional.of("the selector" + pods.describe() + " matched no pod in the whole run");
        }
    }
}
