package io.towtank.core.scheduler;

import io.towtank.core.actor.Setup;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.scheduler.ProfileConfig.Enabled;
import io.towtank.core.scheduler.ProfileConfig.PluginSet;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads profiles, and finds the plugins that they name. */
final class ProfileReader {
    static final String DEFAULT_NAME = "default-scheduler";

    private static final String MULTI_POINT = "multiPoint";
    private static final Input NOTHING = Input.of(Fields.EMPTY, "the default profile");

    private final Map<String, PluginFactory> known = new TreeMap<>();
    private final List<Enabled> defaults = new ArrayList<>();
    private final List<Enabled> given = new ArrayList<>();
    private final Reporter reporter;

    ProfileReader(Setup setup) {
        reporter = setup.world();
        List<DefaultProfile> stock = setup.extensions(DefaultProfile.class);
        if (!stock.isEmpty()) {
            stock.get(0)
                    .plugins()
                    .forEach(each -> defaults.add(new Enabled(each.name(), each.weight(), false, NOTHING)));
        }
        for (PluginFactory factory : setup.extensions(PluginFactory.class)) {
            if (known.putIfAbsent(factory.name(), factory) == null
                    && setup.isGiven(factory)
                    && indexOf(defaults, factory.name()) < 0) {
                given.add(new Enabled(factory.name(), factory.weight(), true, NOTHING));
            }
        }
    }

    /** The default plugins, and if wanted those that were given to the builder. */
    ProfileConfig unconfigured(boolean withGiven) {
        List<Enabled> all = new ArrayList<>(defaults);
        if (withGiven) {
            all.addAll(given);
        }
        return new ProfileConfig(DEFAULT_NAME, 0, all, Map.of(), makers(all, Map.of()), NOTHING);
    }

    ProfileConfig read(Input profile, String name, int percentage) {
        List<String> fields = new ArrayList<>(List.of(MULTI_POINT));
        Arrays.stream(ExtensionPoint.values()).forEach(point -> fields.add(point.field));
        Input plugins = profile.get("plugins").only("extension point", fields);
        List<Enabled> multiPoint = merge(pluginSet(plugins.get(MULTI_POINT)));
        List<Enabled> all = new ArrayList<>(multiPoint);
        Map<ExtensionPoint, PluginSet> points = new EnumMap<>(ExtensionPoint.class);
        for (ExtensionPoint point : ExtensionPoint.values()) {
            PluginSet set = pluginSet(plugins.get(point.field));
            points.put(point, set);
            all.addAll(set.enabled());
        }
        if (all.isEmpty() && !defaults.isEmpty()) {
            throw plugins.error(
                    "the profile " + name + " disables every plugin, but needs a queueSort and a bind plugin");
        }
        return new ProfileConfig(
                name, percentage, multiPoint, points, makers(all, configured(profile.get("pluginConfig"))), profile);
    }

    void warnOfUnused(List<ProfileConfig> profiles) {
        for (Enabled plugin : given) {
            if (profiles.stream().noneMatch(profile -> profile.makers().containsKey(plugin.name()))) {
                reporter.mistake(
                        "unused-plugin",
                        "the scheduler plugin " + plugin.name()
                                + " does not run, as no profile of the KubeSchedulerConfiguration enables it");
            }
        }
    }

    private PluginSet pluginSet(Input set) {
        set.only("enabled", "disabled");
        List<Enabled> enabled = new ArrayList<>();
        for (Input each : set.get("enabled").elements()) {
            String name = factory(each.only("name", "weight").get("name")).name();
            if (indexOf(enabled, name) >= 0) {
                throw each.error("the plugin " + name + " is enabled twice");
            }
            int weight = each.get("weight").or(0, value -> value.integer(0, Integer.MAX_VALUE));
            enabled.add(new Enabled(name, Math.max(1, weight), false, each));
        }
        List<String> disabled = new ArrayList<>();
        for (Input each : set.get("disabled").elements()) {
            Input name = each.only("name", "weight").get("name");
            disabled.add(name.string());
            if (!name.string().equals("*") && !known.containsKey(name.string())) {
                // The real scheduler lets this pass, and old files disable plugins that are long gone.
                reporter.mistake("unknown-plugin", name.error(Words.unknown("plugin", name.string(), known.keySet())));
            }
        }
        return new PluginSet(enabled, disabled);
    }

    /** A default plugin that is enabled again keeps its place, but not its weight. */
    private List<Enabled> merge(PluginSet custom) {
        List<Enabled> merged = new ArrayList<>(defaults);
        merged.removeIf(each -> custom.disables(each.name()));
        for (Enabled each : custom.enabled()) {
            int index = indexOf(merged, each.name());
            if (index < 0) {
                merged.add(each);
            } else {
                merged.set(index, each);
            }
        }
        return merged;
    }

    private Map<String, Function<Handle, Plugin>> configured(Input pluginConfig) {
        Map<String, Function<Handle, Plugin>> configured = new HashMap<>();
        for (Input each : pluginConfig.elements()) {
            PluginFactory factory = factory(each.only("name", "args").get("name"));
            if (configured.put(
                            factory.name(),
                            factory.configure(
                                    each.get("args").without("apiVersion").without("kind")))
                    != null) {
                throw each.error("the plugin " + factory.name() + " is configured twice");
            }
        }
        return configured;
    }

    private Map<String, Function<Handle, Plugin>> makers(
            List<Enabled> enabled, Map<String, Function<Handle, Plugin>> configured) {
        Map<String, Function<Handle, Plugin>> makers = new LinkedHashMap<>();
        for (Enabled each : enabled) {
            makers.computeIfAbsent(each.name(), name -> {
                Function<Handle, Plugin> maker = configured.get(name);
                return maker != null
                        ? maker
                        : Objects.requireNonNull(known.get(name)).configure(noArgs(each));
            });
        }
        return makers;
    }

    /** Empty arguments, whose complaints point at where the plugin is enabled. */
    private static Input noArgs(Enabled plugin) {
        return new Document(Fields.EMPTY, path -> plugin.source().position())
                .input()
                .get(plugin.name());
    }

    private PluginFactory factory(Input name) {
        PluginFactory factory = known.get(name.string());
        if (factory == null) {
            String nearest = Words.nearest(name.string(), known.keySet());
            throw name.error("unknown plugin \"" + name.string() + "\""
                    + (nearest == null ? "." : "; did you mean \"" + nearest + "\"?")
                    + (known.isEmpty()
                            ? " None is known: add io.towtank:sim-plugins to the class path"
                            : " The known ones are " + String.join(", ", known.keySet())));
        }
        return factory;
    }

    private static int indexOf(List<Enabled> plugins, String name) {
        for (int i = 0; i < plugins.size(); i++) {
            if (plugins.get(i).name().equals(name)) {
                return i;
            }
        }
        return -1;
    }
}
