package io.towtank.plugins.karpenter;

import io.towtank.core.model.HostPort;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What each new claim of a NodePool starts from. */
final class ClaimTemplate {
    final NodePool pool;
    final Catalogue catalogue;
    final Requirements requirements;
    final Resources daemonRequests;
    final List<HostPort> daemonPorts;

    private final Map<String, Set<String>> domains = new HashMap<>();

    ClaimTemplate(NodePool pool, Catalogue catalogue, DaemonSets daemonSets) {
        this.pool = pool;
        this.catalogue = catalogue;
        requirements = pool.template.requirements().and(Requirements.of(pool.labels));
        List<PodSpec> daemons = daemonSets.possibleOn(taints(), requirements, catalogue.wellKnown);
        daemonRequests = daemons.stream().map(PodSpec::requests).reduce(Resources.NONE, Resources::plus);
        daemonPorts =
                daemons.stream().flatMap(spec -> spec.hostPorts().stream()).toList();
    }

    List<Taint> taints() {
        return pool.template.taints();
    }

    /** The values of a topology key that the pool offers or names, whether or not a machine can be had there. */
    Set<String> domains(String key) {
        return domains.computeIfAbsent(key, absent -> {
            ValueSet allowed = requirements.get(key);
            return allowed.complement()
                    ? catalogue.types.stream()
                            .flatMap(type -> Catalogue.valuesOf(type, key))
                            .filter(allowed::has)
                            .collect(Collectors.toCollection(TreeSet::new))
                    : new TreeSet<>(allowed.values());
        });
    }
}
