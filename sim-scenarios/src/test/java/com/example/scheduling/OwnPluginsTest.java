package com.example.scheduling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.Docs;
import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Flags;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.scheduler.PluginFactory;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.cli.Towtank;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Extends the scheduler as a user does, with the examples of {@code docs/plugins.md}. */
class OwnPluginsTest {
    private static final Path SOURCES = Path.of("src/test/java/com/example/scheduling");

    private static List<String> examples(String language) throws IOException {
        String section = Files.readString(Docs.page("plugins.md")).split("(?m)^## Kinds and admission$", -1)[0];
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(section)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static String node(String name, String labels) {
        return "---\n{apiVersion: v1, kind: Node, metadata: {name: " + name + ", labels: {" + labels
                + "}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 9}}}\n";
    }

    @Test
    void aFilterAndAScore() {
        String cluster =
                node("spot", "spot: 'true', green: 'true'") + node("grey", "") + node("green", "green: 'true'");
        Simulation sim = Simulation.builder()
                .add(cluster)
                .with(new MyPlugins())
                .with(PluginFactory.filter(
                        "NoSpot", (pod, node) -> !node.labels().has("spot")))
                .build();
        sim.apply(Workload.pod("job"));

        sim.runUntilSettled();

        assertThat(sim.pod("job").getSpec().getNodeName()).isEqualTo("green");
    }

    @Test
    void anActorCreatesItsPodOnTime() {
        String cluster = node("grey", "");
        Simulation sim = Simulation.builder()
                .add(cluster)
                .withActor(
                        "latecomer",
                        context -> context.after(
                                Duration.ofMinutes(1),
                                () -> context.api().create(Workload.pod("late").toPod())))
                .build();

        sim.runFor(Duration.ofSeconds(59));
        assertThat(sim.pods()).isEmpty();
        sim.runUntilSettled();
        assertThat(sim.pod("late").getStatus().getPhase()).isEqualTo("Running");
    }

    @Test
    void aControllerDeletesAFinishedPodAfterItsTtl() {
        Simulation sim = Simulation.builder()
                .add(node("grey", "") + """
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: once, annotations: {towtank/run-for: 10s}}
        spec: {restartPolicy: Never, containers: [{name: main, image: task}]}
        """)
                .withActor("cleaner", FinishedPodCleaner.actor(new Flags(Input.of(Fields.of("ttl", "2m"), "flags"))))
                .build();

        sim.runFor(Duration.ofMinutes(2));
        assertThat(sim.pod("once").getStatus().getPhase()).isEqualTo("Succeeded");
        sim.runFor(Duration.ofMinutes(1));
        assertThat(sim.pods()).isEmpty();
    }

    @Test
    void aGangIsBoundWholeOrNotAtAll() throws IOException {
        assertThat(Scenario.parse(examples("yaml").get(0))
                        .withSettings(builder -> builder.with(Gang.FACTORY))
                        .play()
                        .passed())
                .isTrue();
    }

    public static final class GangPlugins implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(Gang.FACTORY);
        }
    }

    @Test
    void theCommandFindsAPluginThatAJarLists(@TempDir Path folder) throws IOException, InterruptedException {
        Path jar = folder.resolve("gang.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("META-INF/services/" + Extension.class.getName()));
            out.write(GangPlugins.class.getName().getBytes(UTF_8));
        }
        Path scenario =
                Files.writeString(folder.resolve("gang.yaml"), examples("yaml").get(0));
        Process command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Towtank.class.getName(),
                        "run",
                        scenario.toString(),
                        "--plugins",
                        jar.toString())
                .redirectErrorStream(true)
                .start();

        String output = new String(command.getInputStream().readAllBytes(), UTF_8);

        assertThat(command.waitFor()).as(output).isZero();
        assertThatThrownBy(() -> Scenario.parse(examples("yaml").get(0)).play())
                .hasMessageContaining("unknown plugin \"Gang\"");
    }

    @Test
    void theManualShowsThisCode() throws IOException {
        StringBuilder code = new StringBuilder();
        for (String file : List.of(
                "FinishedPodCleaner.java",
                "Gang.java",
                "MyPlugins.java",
                "OwnPluginsTest.java",
                "../chaos/PodKiller.java")) {
            code.append(Files.readString(SOURCES.resolve(file)).replaceAll("\\s", ""));
        }

        assertThat(examples("java")).isNotEmpty().allMatch(example -> code.indexOf(example.replaceAll("\\s", "")) >= 0);
    }
}
