package io.towtank.core.api;

import static io.towtank.core.api.Cluster.APP;
import static io.towtank.core.api.Cluster.object;
import static io.towtank.core.api.Cluster.workload;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the server stores, but a real cluster would also act on, earns a warning. */
class StoredOnlyTest {

    @ParameterizedTest
    @CsvSource({"apps.kruise.io/v1alpha1, CloneSet", "apps.kruise.io/v1beta1, StatefulSet"})
    void aCustomWorkloadMakesNoPods(String apiVersion, String kind) {
        Cluster cluster = Cluster.of(workload(Kind.namespaced(apiVersion, kind), "replicas: 3", APP));
        assertThat(cluster.sim().warnings())
                .singleElement()
                .asString()
                .contains(kind.toLowerCase(Locale.ROOT) + "/web", "runs no pod");
    }

    @Test
    void stockWorkloadsAndOtherCustomResourcesAreQuiet() {
        Cluster cluster = Cluster.of(
                workload(Kind.DEPLOYMENT, "", APP),
                object(Kind.namespaced("example.com/v1", "NodePool"), "a", "spec: {template: text}"),
                object(Kind.namespaced("example.com/v1", "Widget"), "b", "spec: {template: {spec: [1]}}"),
                object(Kind.namespaced("example.com/v1", "Gadget"), "c", "spec: 1"));
        assertThat(cluster.sim().warnings()).isEmpty();
    }

    private static final String OWNERS = """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: owner, namespace: a, uid: in-a}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: owner, namespace: b, uid: in-b}}
        ---
        {apiVersion: v1, kind: Namespace, metadata: {name: owner, uid: global}}
        """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Secret | b | ConfigMap | in-a | ConfigMap a/owner: the real garbage collector takes that owner as gone
        Namespace | "" | ConfigMap | in-a | never collects
        Secret | b | ConfigMap | in-b |
        Secret | b | ConfigMap | absent |
        Secret | b | Namespace | global |
        """)
    void anOwnerInAnotherNamespaceIsNamed(String kind, String namespace, String ownerKind, String uid, String words) {
        Cluster cluster = Cluster.of(OWNERS);
        cluster.sim()
                .apply("{apiVersion: v1, kind: " + kind + ", metadata: {name: it, namespace: " + namespace
                        + ", ownerReferences: [{apiVersion: v1, kind: " + ownerKind + ", name: owner, uid: " + uid
                        + "}]}}");
        if (words == null) {
            assertThat(cluster.sim().warnings()).isEmpty();
        } else {
            assertThat(cluster.sim().warnings()).singleElement().asString().contains(words);
        }
    }

    @Test
    void soIsOneThatIsAddedLater() {
        Cluster cluster = Cluster.of(OWNERS);
        Owner owner = Owner.controller(cluster.server().get(Kind.CONFIG_MAP.key("a", "owner")));
        cluster.server()
                .patch(
                        Kind.CONFIG_MAP.key("b", "owner"),
                        it -> it.withMeta(it.meta().withOwners(List.of(owner))));
        assertThat(cluster.sim().warnings()).singleElement().asString().contains("across namespaces");
    }
}
