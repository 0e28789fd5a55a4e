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

/** Loads the extensions of {@code --plugins}. */
final class PluginJars {
    private static final String SERVICES = "META-INF/services/" + Extension.class.getName();

    private PluginJars() {}

    /** Those that the jars list, in their order. A jar may be a mere library of another, and all stay open for good. */
    static List<Extension> load(List<Path> jars) {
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
            // The jars' loader also finds the stock extensions, which every simulation has anyway.
            List<Class<?>> stock = ServiceLoader.load(Extension.class, loader.getParent()).stream()
                    .<Class<?>>map(ServiceLoader.Provider::type)
                    .toList();
            List<Extension> extensions = ServiceLoader.load(Extension.class, loader).stream()
                    .filter(provider -> !stock.contains(provider.type()))
                    .map(ServiceLoader.Provider::get)
                    .toList();
            // A missing library must show here, as bad input, and not as a fault of some run.
            extensions.forEach(Extension::includes);
            return extensions;
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new BadInputException(
                    place,
                    "a plugin cannot be loaded: " + e.getMessage() + (e.getCause() == null ? "" : ": " + e.getCause()));
        }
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
