package io.towtank.core.api;

import static io.towtank.core.api.Cluster.APP;
import static io.towtank.core.api.Cluster.object;
import static io.towtank.core.api.Cluster.pod;
import static io.towtank.core.api.Cluster.podWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.api.rules.Kinds;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamespacePoliciesTest {
    private static final String RANGE = object(
            Kind.LIMIT_RANGE,
            "range",
            "spec: {limits: [{type: Container, default: {cpu: 500m}, min: {cpu: 100m}, max: {cpu: 2}}]}");
    private static final String QUOTA = object(Kind.RESOURCE_QUOTA, "team", "spec: {hard: {requests.cpu: 1, pods: 5}}");

    @Test
    void aLimitRangeGivesDefaultsToLaterPodsAfterTheirOwn() {
        Cluster cluster =
                Cluster.of(pod("early", APP), RANGE, pod("bare", APP), podWith("limited", "limits: {cpu: 1}"));

        assertThat(cluster.server().list(Kind.POD))
                .extracting(pod -> pod.spec().requests().cpu())
                .containsExactly(0L, 500L, 1000L);
        assertThat(cluster.getPod("bare").meta().annotations().get("kubernetes.io/limit-ranger"))
                .isEqualTo("LimitRanger plugin set: cpu request for container app; cpu limit for container app");
    }

    @Test
    void aLimitRangeRefusesWhatIsOutOfBounds() {
        assertThatThrownBy(() -> Cluster.of(RANGE, podWith("p", "limits: {cpu: 3}")))
                .hasMessageEndingWith("pods \"p\" is forbidden: maximum cpu usage per Container is 2, but limit is 3");
        assertThatThrownBy(() -> Cluster.of(RANGE, podWith("p", "requests: {cpu: 50m}")))
                .hasMessageEndingWith("minimum cpu usage per Container is 100m, but request is 50m");
        assertThatThrownBy(() -> Cluster.of(RANGE, podWith("p", "requests: {cpu: 1}")))
                .hasMessageEndingWith("Invalid value: \"1\": must be less than or equal to cpu limit of 500m");
    }

    @Test
    void aQuotaIsChargedAndRefusesWithWhatIsExceeded() {
        Cluster cluster =
                Cluster.of(podWith("a", "requests: {cpu: 300m}"), QUOTA, podWith("b", "requests: {cpu: 400m}"));

        assertThatThrownBy(() -> cluster.sim().apply(podWith("c", "requests: {cpu: 400m}")))
                .hasMessageEndingWith(
                        "exceeded quota: team, requested: requests.cpu=400m, used: requests.cpu=700m, limited:"
                                + " requests.cpu=1");
        assertThatThrownBy(() -> cluster.sim().apply(pod("c", APP)))
                .hasMessageEndingWith("failed quota: team: must specify requests.cpu for: app");
        assertThat(cluster.get(Kind.RESOURCE_QUOTA, "team").status().object("used"))
                .isEqualTo(Fields.of("pods", "2", "requests.cpu", "700m"));
    }

    @Test
    void aQuotaKeepsToItsScopes() {
        Cluster cluster = Cluster.of(
                object(Kind.RESOURCE_QUOTA, "none", "spec: {hard: {pods: 0}, scopes: [BestEffort]}"),
                podWith("a", "requests: {cpu: 1}"));

        assertThatThrownBy(() -> cluster.sim().apply(pod("b", APP))).hasMessageContaining("exceeded quota: none");
    }

    @Test
    void neitherTouchesASnapshotAndAFinishedPodIsOnlyCounted() {
        Cluster cluster =
                Cluster.of(RANGE, QUOTA, object(Kind.POD, "p", "spec: {" + APP + "}, status: {phase: Succeeded}"));

        assertThat(cluster.getPod("p").spec().requests().cpu()).isZero();
        assertThat(cluster.sim().service(Kinds.class).of(Kind.POD).quotaUsage(cluster.getPod("p"), 0))
                .containsOnlyKeys("count/pods");
    }

    private static String claim(String className, String storage) {
        return object(
                Kind.PERSISTENT_VOLUME_CLAIM,
                "c, annotations: {volume.beta.kubernetes.io/storage-class: " + className + "}",
                "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: " + storage + "}}}");
    }

    @Test
    void aClaimIsChargedInWholeBytesToTheClassOfItsAnnotationWhichIsImmutable() {
        String gold = "gold.storageclass.storage.k8s.io/requests.storage";
        Cluster cluster =
                Cluster.of(object(Kind.RESOURCE_QUOTA, "q", "spec: {hard: {" + gold + ": 5}}"), claim("gold", "1500m"));

        assertThat(cluster.get(Kind.RESOURCE_QUOTA, "q").status().object("used"))
                .isEqualTo(Fields.of(gold, "2"));
        assertThatThrownBy(() -> cluster.sim().apply(claim("tin", "1500m"))).hasMessageEndingWith("field is immutable");
    }

    @Test
    void anUpdateIsChargedToTheScopeThatItMovesAPodInto() {
        Cluster cluster = Cluster.of(
                object(Kind.RESOURCE_QUOTA, "q", "spec: {hard: {pods: 1}, scopes: [Terminating]}"),
                pod("a", APP),
                pod("b", APP));
        cluster.sim().apply(pod("a", APP + ", activeDeadlineSeconds: 60"));
        cluster.sim().apply(pod("a", APP + ", activeDeadlineSeconds: 50"));

        assertThatThrownBy(() -> cluster.sim().apply(pod("b", APP + ", activeDeadlineSeconds: 60")))
                .hasMessageEndingWith("exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1");
    }

    @Test
    void aPodThatIsOlderThanAQuotaMayChangeItsImageWithoutStatingARequest() {
        Cluster cluster = Cluster.of(pod("a", APP), QUOTA);
        cluster.sim().apply(pod("a", APP.replace("app:1", "app:2")));

        assertThat(cluster.getPod("a").spec().containers().get(0).image()).isEqualTo("app:2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        scopes: [BestEffort], hard: {cpu: 1} | unsupported scope applied to resource
        scopes: [Terminating], hard: {requests.ephemeral-storage: 1} | unsupported scope applied to resource
        scopes: [PriorityClass], hard: {hugepages-2Mi: 1} | unsupported scope applied to resource
        scopes: [VolumeAttributesClass], hard: {pods: 1} | unsupported scope applied to resource
        scopes: [Terminating, NotTerminating] | conflicting scopes
        scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: Exists}]}, hard: {cpu: 1} | unsupported scope
        scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: DoesNotExist}]} | must be 'Exists'
        scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In}]} | must be at least one value
        scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists, values: [a]}]} | must be no value
        hard: {pods: 1500m} | must be an integer
        hard: {count/pods: 1500m} | must be an integer
        hard: {limits.hugepages-2Mi: 1} | must be a standard resource for quota
        """)
    void aFaultyQuotaIsRefused(String spec, String problem) {
        assertThatThrownBy(() -> Cluster.of(object(Kind.RESOURCE_QUOTA, "q", "spec: {" + spec + "}")))
                .hasMessageContaining(problem);
    }

    @Test
    void onlyStandardResourcesAreHeldToAScope() {
        String spec = "spec: {scopes: [BestEffort], hard: {pods: 1, count/pods: 1, requests.nvidia.com/gpu: 1500m}}";

        assertThat(Cluster.of(object(Kind.RESOURCE_QUOTA, "q", spec))
                        .spec(Kind.RESOURCE_QUOTA, "q")
                        .object("hard")
                        .size())
                .isEqualTo(3);
    }
}
