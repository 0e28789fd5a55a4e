package io.towtank.core.cloud;

import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.dump.ZoneLabels;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the instance types that a NodePool can launch. */
final class Catalogue {
    static final String NODE_POOL_LABEL = "karpenter.sh/nodepool";

    private static final Gap UNKNOWN_TYPES = new Gap(
            "instance-types",
            "No `instanceTypes` are given for a NodePool of Windows nodes or capacity reservations, or for one"
                    + " outside AWS in a cluster whose nodes name no instance type.");

    private static final List<String> DEFAULT_ZONES = List.of("us-east-1a", "us-east-1b", "us-east-1c");
    private static final Pattern AWS_ZONE = Pattern.compile("([a-z]+(?:-[a-z]+)+-\\d+)[a-z]");

    /** All that a list of types is made from. The labels are those of each zone. */
    private record Source(String group, Fields nodeClass, Map<String, Labels> zones) {}

    private final ApiServer server;
    private final Reporter reporter;
    private final List<InstanceType> declared;
    private final List<NodeGroup> groups;
    private final List<Node> given;
    private final Map<Source, List<InstanceType>> bySource = new HashMap<>();
    private final Map<List<Fields>, List<InstanceType>> byManifests = new HashMap<>();

    Catalogue(Setup setup) {
        server = setup.server();
        reporter = setup.world();
        declared = setup.extensions(InstanceType.class);
        groups = setup.extensions(NodeGroup.class);
        given = server.list(Kind.NODE);
    }

    /** The same list each time, as long as the pool's template and its node class stay the same. */
    List<InstanceType> instanceTypes(Unstructured pool) {
        if (!declared.isEmpty()) {
            return declared;
        }
        Fields template = templateOf(pool);
        Fields nodeClass = nodeClassOf(pool);
        return byManifests.computeIfAbsent(List.of(template, nodeClass), absent -> {
            String group = template.object("nodeClassRef").string("group", "");
            try {
                return bySource.computeIfAbsent(
                        new Source(group, nodeClass.object("spec"), zonesOf(pool)), source -> make(pool, source));
            } catch (BadInputException problem) {
                throw new BadInputException(
                        "the node class of the NodePool " + pool.name() + ": " + problem.getMessage());
            }
        });
    }

    private List<InstanceType> make(Unstructured pool, Source source) {
        String zones = ", each in the zones " + String.join(", ", source.zones().keySet()) + ", and as spot at "
                + Math.round(100 * Offering.SPOT_SHARE) + "% of the price";
        if (source.group().equals(Ec2NodeClass.GROUP)) {
            Ec2NodeClass nodeClass = new Ec2NodeClass(source.nodeClass());
            nodeClass.unmodelled().ifPresent(what -> reportGap(pool, "the packaged instance types lack " + what));
            reporter.finding("inferred", "AWS's instance types are assumed, at the prices of us-east-1" + zones);
            List<InstanceType> types = new ArrayList<>();
            for (AwsTable.Row row : AwsTable.ROWS) {
                Resources capacity = nodeClass.capacity(row);
                types.add(new InstanceType(
                        row.name(),
                        capacity,
                        nodeClass.allocatable(row, capacity),
                        row.labels(),
                        offerings(source, row.price())));
            }
            return List.copyOf(types);
        }
        List<InstanceType> types = ObservedTypes.among(given, source.group(), price -> offerings(source, price));
        if (types.isEmpty()) {
            reportGap(pool, "no instance type is known for it, so it launches nothing");
        } else {
            reporter.finding(
                    "inferred",
                    "only the instance types of the given nodes are assumed, at prices that are guessed from their sizes"
                            + zones);
        }
        return types;
    }

    private void reportGap(Unstructured pool, String text) {
        reporter.report(UNKNOWN_TYPES
                .about(pool.key(), text + "; give the Scenario instanceTypes")
                .affectingAll());
    }

    private static List<Offering> offerings(Source source, double price) {
        List<Offering> offerings = new ArrayList<>();
        source.zones().forEach((zone, labels) -> {
            offerings.add(new Offering(
                    zone, Offering.ON_DEMAND, price, labels.with(Offering.CAPACITY_TYPE, Offering.ON_DEMAND)));
            offerings.add(new Offering(
                    zone,
                    Offering.SPOT,
                    price * Offering.SPOT_SHARE,
                    labels.with(Offering.CAPACITY_TYPE, Offering.SPOT)));
        });
        return offerings;
    }

    /** The zones of the node class's subnets; or else those of the cluster, and those that the pool names. */
    private Map<String, Labels> zonesOf(Unstructured pool) {
        Map<String, String> ids = new TreeMap<>();
        for (Fields subnet : nodeClassOf(pool).object("status").objects("subnets")) {
            ids.put(subnet.string("zone", ""), subnet.string("zoneID", ""));
        }
        Set<String> zones = new TreeSet<>(ids.keySet());
        if (zones.isEmpty()) {
            given.stream().map(NodeGroup::zoneOf).filter(Objects::nonNull).forEach(zones::add);
            groups.forEach(group -> zones.addAll(group.zones()));
            for (Fields requirement : templateOf(pool).objects("requirements")) {
                if (Labels.ZONE.equals(requirement.get("key")) && "In".equals(requirement.get("operator"))) {
                    zones.addAll(requirement.strings("values"));
                }
            }
        }
        boolean isAws = Ec2NodeClass.GROUP.equals(
                templateOf(pool).object("nodeClassRef").get("group"));
        ZoneLabels observed = new ZoneLabels(given);
        Map<String, Labels> labelsByZone = new TreeMap<>();
        for (String zone : zones.isEmpty() ? DEFAULT_ZONES : zones) {
            Fields labels = observed.in(zone, key -> true).with(Labels.ZONE, zone);
            labelsByZone.put(zone, Labels.of(isAws ? withAwsLabels(labels, zone, ids.getOrDefault(zone, "")) : labels));
        }
        return labelsByZone;
    }

    private static Fields withAwsLabels(Fields labels, String zone, String id) {
        Fields more = labels.with("topology.ebs.csi.aws.com/zone", zone);
        more = id.isEmpty() ? more : more.with("topology.k8s.aws/zone-id", id);
        Matcher region = AWS_ZONE.matcher(zone);
        return region.matches() ? more.withDefault(Labels.REGION, region.group(1)) : more;
    }

    private static Fields templateOf(Unstructured pool) {
        return pool.spec().object("template").object("spec");
    }

    /** The body of the pool's node class; empty if that is not given. */
    private Fields nodeClassOf(Unstructured pool) {
        Fields reference = templateOf(pool).object("nodeClassRef");
        return all(reference.string("group", "") + "/v1", reference.string("kind", ""))
                .filter(object -> object.name().equals(reference.get("name")))
                .map(Unstructured::body)
                .findFirst()
                .orElse(Fields.EMPTY);
    }

    List<Unstructured> nodePools() {
        return all("karpenter.sh/v1", "NodePool").toList();
    }

    private Stream<Unstructured> all(String apiVersion, String kind) {
        return server.kinds().stream()
                .filter(each -> each.name().equals(kind) && each.apiVersion().equals(apiVersion))
                .flatMap(each -> server.list(each).stream())
                .filter(Unstructured.class::isInstance)
                .map(Unstructured.class::cast);
    }

    /** The zones in which anything is offered. */
    Stream<String> zones() {
        return declared.isEmpty()
                ? nodePools().stream().flatMap(pool -> zonesOf(pool).keySet().stream())
                : declared.stream().flatMap(type -> type.offerings().stream()).map(Offering::zone);
    }

    /** The price of the offering that the node's labels name, or 0. */
    double priceOf(Node node, Unstructured pool) {
        String name = node.labels().get(InstanceType.LABEL);
        String capacityType = Objects.requireNonNullElse(node.labels().get(Offering.CAPACITY_TYPE), Offering.ON_DEMAND);
        return instanceTypes(pool).stream()
                .filter(type -> type.name().equals(name))
                .flatMap(type -> type.offerings().stream())
                .filter(offering -> offering.zone().equals(NodeGroup.zoneOf(node))
                        && offering.capacityType().equals(capacityType))
                .mapToDouble(Offering::price)
                .findFirst()
                .orElse(0);
    }
}
