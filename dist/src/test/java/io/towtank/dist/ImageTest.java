package io.towtank.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.dist.Shell.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks the image's layers into a folder, and runs them on this machine's shell and Java. */
class ImageTest {
    private static Shell root;
    private static Fields manifest;
    private static Fields config;

    @BeforeAll
    static void unpack(@TempDir Path image, @TempDir Path folder) throws Exception {
        new Shell(image).unpack(Path.of(System.getProperty("towtank.image")));
        manifest = (Fields)
                ((List<?>) Json.parseValue(Files.readString(image.resolve("manifest.json")), "manifest")).get(0);
        config = Json.parse(Files.readString(image.resolve(manifest.string("Config"))), "config")
                .object("config");
        root = new Shell(folder);
        for (String layer : manifest.strings("Layers")) {
            root.unpack(image.resolve(layer));
        }
    }

    @Test
    void theEntryPointIsTheCommand() throws Exception {
        assertThat(config.strings("Entrypoint")).containsExactly("/usr/local/bin/towtank");
        assertThat(config.string("User")).isEqualTo("65532:65532");

        Output version =
                root.run(Map.of(), List.of("." + config.strings("Entrypoint").get(0), "--version"));

        assertThat(version.out()).startsWith("towtank " + Shell.VERSION + " ");
        assertThat(version.status()).isZero();
    }

    @Test
    void aPodOfTheSweepLogsItsShardAloneAndSucceedsThoughASeedFails() throws Exception {
        Fields container = Manifests.read(Shell.CHECKOUT.resolve("sim-scenarios/sweep/job.yaml"))
                .get(0)
                .content()
                .object("spec")
                .object("template")
                .object("spec")
                .objects("containers")
                .get(0);
        Files.writeString(
                root.folder().resolve("scenario.yaml"),
                "{apiVersion: towtank/v1, kind: Scenario, spec: {steps: [{at: 1s, expect: {pods: {}, count: 1}}]}}");

        Output shard = root.run(
                Map.of(
                        "PATH",
                        root.folder().resolve("usr/local/bin") + ":" + Shell.PATH,
                        "SCENARIO",
                        "scenario.yaml",
                        "SEEDS",
                        "1..8",
                        "JOB_COMPLETION_INDEX",
                        "1"),
                Stream.concat(container.strings("command").stream(), container.strings("args").stream())
                        .toList());

        assertThat(manifest.strings("RepoTags")).containsExactly(container.string("image"));
        assertThat(shard.err()).isEmpty();
        assertThat(Json.parse(shard.out(), "log").objects("failed")).hasSize(2);
        assertThat(shard.status()).isZero();
    }
}
