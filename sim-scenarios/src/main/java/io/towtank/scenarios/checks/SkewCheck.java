package io.towtank.scenarios.checks;

import io.towtank.core.api.ApiServer;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Counts;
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
    public Probe probe(Roster roster, Subscription subscription) {
        return new Spread(roster.simulation().server(), subscription);
    }

    private final class Spread implements Probe {
        private final ApiServer server;
        private final Map<String, Integer> podsOnNode = new HashMap<>();
        private final NodeDomains domains;
        /** Both leave out the domains without pods. */
        private final Map<String, Integer> podsInDomain = new HashMap<>();

        private final TreeMap<Integer, Integer> domainsWithThatManyPods = new TreeMap<>();
        private boolean sawPod;

        Spread(ApiServer server, Subscription subscription) {
            this.server = server;
            this.domains = subscription.domains(topologyKey);
            subscription.follow(Kind.POD, pods.subjects()).forEach(pod -> count(nodeOf(pod), 1));
        }

        @Override
        public boolean observe(Entry entry) {
            if (!(entry instanceof Change change)) {
                return false;
            }
            if (change.object() instanceof Node node) {
                return move(node.name(), domains.of(change.before()), domains.of(change.after()));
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
                Counts.add(podsOnNode, node, more);
                adjust(domains.ofNode(node), more);
            }
        }

        private boolean move(String node, @Nullable String from, @Nullable String to) {
            int held = podsOnNode.getOrDefault(node, 0);
            adjust(from, -held);
            adjust(to, held);
            return !Objects.equals(from, to);
        }

        private void adjust(@Nullable String domain, int more) {
            if (domain != null && more != 0) {
                int before = podsInDomain.getOrDefault(domain, 0);
                Counts.add(podsInDomain, domain, more);
                if (before > 0) {
                    Counts.add(domainsWithThatManyPods, before, -1);
                }
                if (before + more > 0) {
                    Counts.add(domainsWithThatManyPods, before + more, 1);
                }
            }
        }

        private int skew() {
            if (podsInDomain.isEmpty()) {
                return 0;
            }
            int fewest = podsInDomain.size() < domains.names().size() ? 0 : domainsWithThatManyPods.firstKey();
            return domainsWithThatManyPods.lastKey() - fewest;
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
                    + domains.names().stream()
                            .limit(DOMAINS_SHOWN)
                            .map(domain -> domain + ": " + podsInDomain.getOrDefault(domain, 0))
                            .collect(Collectors.joining(
                                    ", ", " (", domains.names().size() > DOMAINS_SHOWN ? ", ...)" : ")"));
        }

        @Override
        public List<Pod> witnesses() {
            return server.list(Kind.POD).stream().filter(pods::matches).toList();
        }

        @Override
        public Optional<String> doubt() {
            if (!domains.sawDomain()) {
                return Optional.of("no Ready node had the label " + topologyKey + " in the whole run");
            }
            return sawPod
                    ? Optional.empty()
                    : Optional.of("the selector" + pods.describe() + " matched no pod in the whole run");
        }
    }
}
