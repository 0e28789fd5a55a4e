package io.towtank.scenarios.script;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** The scenarios that come with Towtank: every YAML file in one folder of its resources. */
public final class Bundle {
    private static final String FOLDER = "io/towtank/scenarios/bundled/";
    private static final String SUFFIX = ".yaml";

    private Bundle() {}

    public static List<String> names() {
        try {
            return files(Objects.requireNonNull(Bundle.class.getResource("/" + FOLDER))).stream()
                    .filter(file -> file.endsWith(SUFFIX) && !file.contains("/"))
                    .map(file -> file.substring(0, file.length() - SUFFIX.length()))
                    .sorted()
                    .toList();
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("cannot list the bundled scenarios", e);
        }
    }

    private static List<String> files(URL folder) throws IOException, URISyntaxException {
        if (folder.openConnection() instanceof JarURLConnection connection) {
            connection.setUseCaches(false);
            try (JarFile jar = connection.getJarFile()) {
                return jar.stream()
                        .filter(entry -> entry.getName().startsWith(FOLDER))
                        .map(entry -> entry.getName().substring(FOLDER.length()))
                        .toList();
            }
        }
        try (Stream<Path> files = Files.list(Path.of(folder.toURI()))) {
            return files.map(file -> String.valueOf(file.getFileName())).toList();
        }
    }

    /** The file of that scenario, if there is one. */
    public static Optional<String> text(String name) {
        if (!name.matches("[a-z0-9-]+")) {
            return Optional.empty();
        }
        try (InputStream in = Bundle.class.getResourceAsStream("/" + FOLDER + name + SUFFIX)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Optional<List<Document>> read(String name) {
        return text(name).map(text -> Manifests.parse(text, name));
    }
}
