package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.configuration;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.nodes;
import static io.towtank.plugins.scheduler.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Manifests;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Kind;
import io.towtank.core.scheduler.DefaultProfile;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.PluginFactory;
import io.towtank.core.scheduler.PluginRejection;
import io.towtank.core.scheduler.Sandbox;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        profile: []                                                          | did you mean "profiles"
        profiles: [{plugins: {score: {enabled: [{name: Nope}]}}}]            | The known ones are Coscheduling, DefaultBinder, DefaultPreemption
        profiles: [{plugins: {score: {enabled: [{name: NodePorts}]}}}]       | does not extend score
        profiles: [{plugins: {bind: {disabled: [{name: DefaultBinder}]}}}]   | at least one bind plugin
        profiles: [{plugins: {multiPoint: {disabled: [{name: '*'}]}}}]       | disables every plugin
        profiles: [{schedulerName: a}, {schedulerName: a}]                   | a profile a already
        profiles: [{pluginConfig: [{name: NodePorts, args: {a: 1}}]}]        | takes no arguments
        profiles: [{pluginConfig: [{name: InterPodAffinity, args: {a: 1}}]}] | unknown field
        percentageOfNodesToScore: 101                                        | above the most
        podInitialBackoffSeconds: 11                                         | at least podInitialBackoffSeconds
        """)
    void refusesWithThePlace(String fields, String cause) {
        assertThatThrownBy(() -> new Rig(configuration(fields)))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("yaml:1:")
                .hasMessageContaining(cause);
    }

    @Test
    void warnsOfWhatDoesNotAct() {
        Rig rig = new Rig(
                builder -> builder.with(PluginFactory.filter("Unused", (pod, node) -> false)),
                configuration("extenders: [{urlPrefix: 'http://extender.example'}]"),
                node("w", 2),
                pod("stray", 1, "schedulerName: other"),
                pod("claims", 1, "resourceClaims: [{name: gpu, resourceClaimName: gpu}]"));

        assertThat(String.join("\n", rig.sim.warnings()))
                .contains("extender.example", "plugin Unused does not run", "schedulerName other")
                .containsOnlyOnce("resourceClaims");
        assertThat(rig.sim.events()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        NodeResourcesFit                | {scoringStrategy: {type: MostAllocated, resources: LIST}}
        NodeResourcesBalancedAllocation | {resources: LIST}
        """)
    void warnsOfAScoredResourceThatNoNodeHasOrWillHave(String plugin, String args) {
        String list = "[{name: cpu}, {name: memroy}, {name: example.com/gpu}]";
        NodeGroup gpus = NodeGroup.of(
                Manifests.parse("{name: gpus, size: 0, maxSize: 1, allocatable: {example.com/gpu: 1}}", "group")
                        .get(0)
                        .input());
        Rig rig = new Rig(
                builder -> builder.with(gpus),
                configuration("profiles: [{pluginConfig: [{name: " + plugin + ", args: " + args.replace("LIST", list)
                        + "}]}]"),
                nodes(2, 1),
                pod("p", 1, ""));
        assertThat(rig.sim.warnings()).singleElement().asString().contains(plugin, "memroy", "did you mean \"memory\"");
    }

    @Test
    void aScoreOutOfRangeFailsTheAttemptAndNotTheRun() {
        Rig rig = new Rig(
                builder -> builder.with(PluginFactory.score("Wild", (pod, node) -> 101)), nodes(2, 1), pod("p", 1, ""));

        assertThat(rig.get("p")
                        .status()
                        .conditions()
                        .get(Condition.POD_SCHEDULED)
                        .reason())
                .isEqualTo("SchedulerError");
        assertThat(rig.last("p").message()).contains("\"Wild\" returns an invalid score 101");
    }

    @Test
    void withoutPluginsTheBuildNamesTheirModule() {
        assertThatThrownBy(() -> new Rig(builder -> builder.with(new DefaultProfile(List.of())), node("w", 1)))
                .hasMessageContaining("sim-plugins");
    }

    @Test
    void aSandboxAnswersAndUndoesWithoutAScheduler() {
        Rig rig = new Rig(builder -> builder.components(), node("w", 1), pod("a", 1, ""), pod("b", 1, ""));
        Sandbox sandbox = Sandbox.open(rig.sim.world());
        sandbox.putNode(rig.sim.server().list(Kind.NODE).get(0));
        NodeInfo node = sandbox.cluster().node("w");
        int mark = sandbox.mark();

        sandbox.putPod(rig.get("a"), "w");
        assertThat(sandbox.whyNot(rig.get("b"), node))
                .isEqualTo(new PluginRejection("NodeResourcesFit", List.of("Insufficient cpu")));
        sandbox.removeNode("w");
        sandbox.undo(mark);

        assertThat(sandbox.fits(rig.get("b"), sandbox.cluster().node("w"))).isTrue();
    }
}
