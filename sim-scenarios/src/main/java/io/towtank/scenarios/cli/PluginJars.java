package io.towtank.scenarios.cli;

import io.towtank.core.actor.Extension;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;

/** Opens the jars of {@code --plugins}, and makes sure that their plugins load before any run needs them. */
final class PluginJars {
    private static final String SERVICES = "META-INF/services/" + Extension.class.getName();

    private PluginJars() {}

    /** A loader of them all, which stays open until the process ends. A jar may be a mere library of another. */
    static ClassLoader open(List<Path> jars) {
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
            urls.add(url(jar));
        }
        URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), PluginJars.class.getClassLoader());
        Position place =
                Position.of(String.join(", ", jars.stream().map(Path::toString).toList()));
        if (loader.findResource(SERVICES) == null) {
            throw new BadInputException(place, "lists no plugin: it has no " + SERVICES);
        }
        try {
            ServiceLoader.load(Extension.class, loader).forEach(Extension::includes);
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new BadInputException(
                    place,
                    "a plugin cannot be loaded: " + e.getMessage() + (e.getCause() == null ? "" : ": " + e.getCause()));
        }
        return loader;
    }

    private static URL url(Path jar) {
        try {
            if (!Files.isDirectory(jar)) {
                new JarFile(jar.toFile()).close();
            }
            return jar.toUri().toURL();
        } catch (IOException e) {
            throw new BadInputException(
                    Position.of(jar.toString()), Files.exists(jar) ? "is not a jar" : "no such file");
        }
    }
}
