package io.towtank.plugins.karpenter;

import io.towtank.core.cloud.InstanceType;
import io.towtank.core.model.HostPort;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node that a simulation would launch. Each pod narrows its requirements, and fits as long as a type is left. */
final class PlannedClaim {
    private static final int MOST_TYPES = 600;

    /** A test of instance types, with upstream's words for when no type passes it. */
    private record Criterion(Predicate<InstanceType> test, String alone, String amongOthers) {}

    final ClaimTemplate template;
    final List<Pod> pods = new ArrayList<>();

    private final Topology topology;
    private final String hostname;
    /** The capacity that counted against the pool's limits when this claim was opened. */
    private final Resources poolUsage;

    private final boolean isNearLimits;
    private final List<HostPort> ports;
    private Requirements requirements;
    private Resources requests;
    private List<Catalogue.Choice> choices;
    private @Nullable InstanceType lastFit;
    private @Nullable Resources tooLarge;

    PlannedClaim(ClaimTemplate template, Topology topology, int number, Resources poolUsage) {
        this.template = template;
        this.topology = topology;
        this.poolUsage = poolUsage;
        isNearLimits = !template.pool.allows(poolUsage, template.catalogue.largestCapacity);
        hostname = "planned claim " + number;
        ports = new ArrayList<>(template.daemonPorts);
        requirements = template.requirements;
        requests = template.daemonRequests;
        choices = template.catalogue.choices(requirements);
    }

    boolean exceedsLimits() {
        return isNearLimits && choices.stream().noneMatch(choice -> isWithinLimits(choice.type()));
    }

    /** Adds the pod and returns {@code null}, or else says why it does not fit. */
    @Nullable
    Supplier<String> add(Pod pod, PodData data, boolean mayLowerMinValues) {
        if (data.requests.equals(tooLarge)) {
            return PlannedClaim::describeFull;
        }
        Resources total = requests.plus(data.requests);
        if (!pods.isEmpty() && !holds(total)) {
            tooLarge = data.requests;
            return PlannedClaim::describeFull;
        }
        Taint taint = data.untolerated(template.taints());
        if (taint != null) {
            return () -> "did not tolerate taint (taint=" + taint + ")";
        }
        if (Pods.portsConflict(data.spec.hostPorts(), ports)) {
            return () -> "checking host port usage, a host port of the pod is taken";
        }
        ValueSet hosts = data.requirements.get(Labels.HOSTNAME);
        Requirements wanted = data.requirements.with(Labels.HOSTNAME, null);
        String conflict =
                hosts.has(hostname) ? requirements.conflict(wanted, template.catalogue.wellKnown) : Labels.HOSTNAME;
        if (conflict != null) {
            return () -> "incompatible requirements, "
                    + requirements.describeConflict(conflict, data.requirements.get(conflict));
        }
        Requirements narrowed = requirements.and(wanted);
        for (TopologyGroup group : topology.constraintsOn(data)) {
            String key = group.rule.key();
            ValueSet open = narrowed.get(key);
            if (group.rule.isByHost()) {
                if (!group.allows(data, hostname)) {
                    return () -> group.describeRefusal(data, open);
                }
                continue;
            }
            List<String> domains = group.allowed(data, open);
            if (domains.isEmpty()) {
                return () -> group.describeRefusal(data, open);
            }
            if (!narrowed.has(key) && !template.catalogue.wellKnown.contains(key)) {
                return () -> requirements.describeConflict(key, open);
            }
            narrowed = narrowed.and(key, ValueSet.in(group.picksOne(data) ? List.of(topology.pick(domains)) : domains));
        }
        Supplier<String> refusal = narrow(narrowed, total, mayLowerMinValues);
        if (refusal == null) {
            pods.add(pod);
            ports.addAll(data.spec.hostPorts());
            topology.record(data, template.taints(), requirements, hostname);
        }
        return refusal;
    }

    private @Nullable Supplier<String> narrow(Requirements narrowed, Resources total, boolean mayLowerMinValues) {
        boolean same = narrowed.equals(requirements);
        List<Catalogue.Choice> left = same ? choices : template.catalogue.choices(narrowed);
        Requirements result = narrowed;
        if (narrowed.hasMinValues()) {
            Map<String, Integer> unmet = Catalogue.unmetMinValues(fitting(left, total), narrowed);
            if (!mayLowerMinValues && !unmet.isEmpty() && !unmet.containsValue(0)) {
                return () -> "minValues requirement is not met for label(s) (label(s)=" + unmet.keySet() + ")"
                        + describe(narrowed, total);
            }
            for (Map.Entry<String, Integer> key : unmet.entrySet()) {
                if (!mayLowerMinValues) {
                    return () -> whyNoType(narrowed, total);
                }
                result = result.with(key.getKey(), result.get(key.getKey()).withMinValues(key.getValue()));
            }
        }
        if (!same || pods.isEmpty()) {
            InstanceType fit = dearestFit(left, total);
            if (fit == null) {
                return () -> whyNoType(narrowed, total);
            }
            lastFit = fit;
        }
        requirements = result;
        choices = left;
        requests = total;
        return null;
    }

    private static String describeFull() {
        return "no instance type has enough resources";
    }

    private boolean holds(Resources total) {
        InstanceType fit =
                lastFit != null && Pods.fits(total, lastFit.allocatable()) ? lastFit : dearestFit(choices, total);
        lastFit = fit == null ? lastFit : fit;
        return fit != null;
    }

    /** The dearest types are mostly the largest, so a search from that end is short. */
    private @Nullable InstanceType dearestFit(List<Catalogue.Choice> among, Resources total) {
        for (int i = among.size() - 1; i >= 0; i--) {
            if (suits(among.get(i).type(), total)) {
                return among.get(i).type();
            }
        }
        return null;
    }

    private List<Catalogue.Choice> fitting(List<Catalogue.Choice> among, Resources total) {
        List<Catalogue.Choice> found = new ArrayList<>();
        for (Catalogue.Choice choice : among) {
            if (suits(choice.type(), total)) {
                found.add(choice);
            }
        }
        return found;
    }

    private boolean suits(InstanceType type, Resources total) {
        return Pods.fits(total, type.allocatable()) && isWithinLimits(type);
    }

    private boolean isWithinLimits(InstanceType type) {
        return !isNearLimits || template.pool.allows(poolUsage, type.capacity());
    }

    /** The most that any of its present types has of each resource that the pool limits, worked out on demand. */
    Supplier<Resources> largestCapacity() {
        List<Catalogue.Choice> among = choices;
        Resources total = requests;
        return () -> {
            List<Catalogue.Choice> left = fitting(among, total);
            Resources largest = Resources.NONE;
            for (String resource : template.pool.limits.keySet()) {
                long most = 0;
                for (Catalogue.Choice choice : left) {
                    most = Math.max(most, choice.type().capacity().get(resource));
                }
                largest = largest.with(resource, most);
            }
            return largest;
        };
    }

    /** Leaves out the types from that price up, unless minValues needs them counted. */
    ClaimOrder toOrder(double priceCap) {
        int end = requirements.hasMinValues() ? choices.size() : 0;
        while (end < choices.size() && choices.get(end).price() < priceCap) {
            end++;
        }
        List<Catalogue.Choice> left = fitting(choices.subList(0, end), requests);
        return new ClaimOrder(
                template, requirements, requests, left.subList(0, Math.min(MOST_TYPES, left.size())), pods);
    }

    private String whyNoType(Requirements wanted, Resources total) {
        Catalogue catalogue = template.catalogue;
        List<InstanceType> types = catalogue.choices(template.requirements).stream()
                .map(Catalogue.Choice::type)
                .filter(this::isWithinLimits)
                .toList();
        Predicate<InstanceType> meets = type -> catalogue.meets(type, wanted);
        Predicate<InstanceType> fits = type -> Pods.fits(total, type.allocatable());
        Predicate<InstanceType> offered = type -> catalogue.isOffered(type, wanted);
        List<Criterion> unmet = new ArrayList<>(List.of(
                new Criterion(meets, "met all requirements", "met the scheduling requirements"),
                new Criterion(fits, "has enough resources", "had enough resources"),
                new Criterion(offered, "has the required offering", "had a required offering")));
        unmet.removeIf(criterion -> types.stream().anyMatch(criterion.test()));
        String cause;
        if (unmet.size() == 1) {
            cause = unmet.get(0).alone();
        } else if (!unmet.isEmpty()) {
            cause = unmet.stream().map(Criterion::amongOthers).collect(Collectors.joining(" or "));
        } else if (types.stream().anyMatch(meets.and(fits))) {
            cause = "which met the scheduling requirements and had enough resources, had a required offering";
        } else if (types.stream().anyMatch(fits.and(offered))) {
            cause = "which had enough resources and the required offering met the scheduling requirements";
        } else {
            cause = "which met the scheduling requirements and the required offering had the required resources";
        }
        return "no instance type " + cause + describe(wanted, total);
    }

    private static String describe(Requirements wanted, Resources total) {
        return ", requirements=" + wanted + ", resources=" + total;
    }
}
