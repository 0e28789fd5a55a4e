package io.towtank.plugins.karpenter;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import io.towtank.core.text.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A NodePool, read once for each of its generations. A field that is wrong throws {@code BadInputException}. */
final class NodePool {
    static final String WHEN_EMPTY = "WhenEmpty";
    static final String WHEN_UNDERUTILIZED = "WhenEmptyOrUnderutilized";
    static final String BALANCED = "Balanced";
    static final String SUBNETS = "subnetSelectorTerms";

    /** The order in which pools are tried. */
    static final Comparator<NodePool> BY_WEIGHT = Comparator.<NodePool>comparingInt(pool -> pool.weight)
            .thenComparing(NodePool::name)
            .reversed();

    private static final int MOST_WEIGHT = 100;

    final Unstructured object;
    final ClaimSpec template;
    final Labels labels;
    final Fields annotations;
    final Map<String, Long> limits = new TreeMap<>();
    final String consolidationPolicy;
    /** Nanoseconds, or {@link Times#FOREVER}. */
    final long consolidateAfter;

    final List<Budget> budgets;
    /** Changes when the node class does, or the template outside its requirements. */
    final String hash;

    private final int weight;

    /** @param nodeClass {@code null} if it is not given, and then counts as ready */
    NodePool(Unstructured object, @Nullable ApiObject nodeClass) {
        this.object = object;
        Fields spec = object.spec();
        template = spec.object("template", each -> each.object("spec", ClaimSpec::of));
        Labels given =
                spec.object("template", each -> each.object("metadata", meta -> meta.object("labels", Labels::of)));
        String nodeClassLabel = template.provider() + "/"
                + template.nodeClass().string("kind", "").toLowerCase(Locale.ROOT);
        labels = given.with(KarpenterApi.POOL_LABEL, name())
                .with(nodeClassLabel, template.nodeClass().string("name", ""));
        annotations = spec.object("template", each -> each.object("metadata", meta -> meta.object("annotations")));
        spec.object("limits", Resources::quantities)
                .forEach((resource, limit) -> limits.put(resource, limit.amountOf(resource)));
        weight = spec.integer("weight", 0);
        if (spec.has("weight") && (weight < 1 || weight > MOST_WEIGHT)) {
            throw new BadInputException("must be between 1 and " + MOST_WEIGHT).under("weight");
        }
        consolidationPolicy = spec.object("disruption", NodePool::policy);
        consolidateAfter = spec.object("disruption", each -> KarpenterApi.duration(each, "consolidateAfter", "0s"));
        budgets = spec.object(
                "disruption",
                each -> each.has("budgets") ? each.objects("budgets", Budget::of) : List.of(Budget.DEFAULT));
        hash = Integer.toUnsignedString(Objects.hash(
                labels,
                annotations,
                nodeClass == null
                        ? Fields.EMPTY
                        : nodeClass.toFields().object("spec").without(SUBNETS),
                asSet(template.taints()),
                asSet(template.startupTaints()),
                template.expireAfter(),
                template.terminationGracePeriod()));
    }

    /** @param kinds finds a kind by its API version and name */
    static Key<?> nodeClassOf(Unstructured pool, BiFunction<String, String, Kind<?>> kinds) {
        Fields reference = pool.spec().object("template").object("spec").object("nodeClassRef");
        return kinds.apply(reference.string("group", "") + "/v1", reference.string("kind", ""))
                .key(reference.string("name", ""));
    }

    private static String policy(Fields disruption) {
        String policy = disruption.string("consolidationPolicy", WHEN_UNDERUTILIZED);
        List<String> known = List.of(WHEN_EMPTY, WHEN_UNDERUTILIZED, BALANCED);
        if (!known.contains(policy)) {
            throw new BadInputException(Words.unknown("policy", policy, known)).under("consolidationPolicy");
        }
        return policy;
    }

    private static List<String> asSet(List<Taint> taints) {
        return taints.stream().map(Taint::toString).sorted().toList();
    }

    String name() {
        return object.name();
    }

    /** The template's spec as a NodeClaim gets it. */
    Fields claimSpec() {
        return object.spec().object("template").object("spec").withDefault("expireAfter", ClaimSpec.DEFAULT_EXPIRY);
    }

    /** The metadata of a new NodeClaim, without a name. */
    Meta claimMeta() {
        Owner owner = new Owner(KarpenterApi.VERSION, KarpenterApi.NODE_POOL.name(), name(), object.uid(), false, true);
        return Meta.named("", "")
                .withLabels(labels)
                .withAnnotations(annotations.with(KarpenterApi.HASH, hash))
                .withOwners(List.of(owner))
                .withFinalizers(List.of(KarpenterApi.FINALIZER));
    }

    /** Whether it keeps a fixed number of nodes, whatever the pods need. */
    boolean isStatic() {
        return object.spec().has("replicas");
    }

    /** A pool counts as ready unless its status says otherwise. */
    boolean canLaunch() {
        Condition ready = object.conditions().get(Condition.READY);
        return !isStatic() && !object.isTerminating() && (ready == null || ready.isTrue());
    }

    /** Whether that much capacity is within its limits. */
    boolean allows(Resources used, Resources more) {
        for (Map.Entry<String, Long> limit : limits.entrySet()) {
            if (more.get(limit.getKey()) > limit.getValue() - used.get(limit.getKey())) {
                return false;
            }
        }
        return true;
    }

    int allowedDisruptions(DisruptionReason reason, int nodes, long now) {
        return budgets.stream()
                .filter(budget -> budget.covers(reason) && budget.isActive(now))
                .mapToInt(budget -> budget.nodes().roundedUp(nodes))
                .min()
                .orElse(Integer.MAX_VALUE);
    }
}
