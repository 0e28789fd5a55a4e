package io.towtank.plugins.descheduler;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Reads one profile of a policy. */
final class ProfileReader {
    private static final String DEFAULT_EVICTOR = "DefaultEvictor";
    private static final List<String> EXTENSION_POINTS =
            List.of("presort", "sort", "deschedule", "balance", "filter", "preevictionfilter");

    private final PolicyReader reader;
    private final Input profile;
    private final String name;
    private final Map<String, Input> pluginConfigs = new LinkedHashMap<>();
    private final Map<String, ConfiguredPlugin<?>> configured = new HashMap<>();
    private final Map<String, Runnable> skipIfEnabled = new HashMap<>();
    private final Set<String> enabledNames = new HashSet<>();
    private boolean skipped;

    ProfileReader(PolicyReader reader, Input profile) {
        this.reader = reader;
        this.profile = profile;
        this.name = profile.get("name").string("");
    }

    /** Returns nothing for a profile that the real descheduler skips with an error in its log. */
    Optional<Policy.Profile> read() {
        reader.warnOfUnknownFields(profile, List.of("name", "pluginConfig", "plugins"));
        reader.warnOfUnknownFields(profile.get("plugins"), EXTENSION_POINTS);
        for (Input entry : profile.get("pluginConfig").elements()) {
            reader.warnOfUnknownFields(entry, List.of("name", "args"));
            configure(entry.get("name").string(""), entry);
        }
        if (!pluginConfigs.containsKey(DEFAULT_EVICTOR)) {
            configure(DEFAULT_EVICTOR, Input.of(Fields.EMPTY, DEFAULT_EVICTOR));
        }
        Policy.Profile result = new Policy.Profile(
                name,
                enabled("deschedule", DescheduleStrategy.class),
                enabled("balance", BalanceStrategy.class),
                withDefaultEvictor("filter", EvictionFilter.class),
                withDefaultEvictor("preevictionfilter", PreEvictionFilter.class),
                enabled("presort", EvictionOrder.class),
                enabled("sort", EvictionOrder.class));
        pluginConfigs.forEach((plugin, entry) -> {
            if (configured.containsKey(plugin) && !enabledNames.contains(plugin)) {
                reader.warn(
                        entry, plugin + " is configured but not enabled, so it does not run; " + howToEnable(plugin));
            }
        });
        return skipped ? Optional.empty() : Optional.of(result);
    }

    private void configure(String plugin, Input entry) {
        DeschedulerPlugin<?> found = reader.plugins.get(plugin);
        boolean first = pluginConfigs.putIfAbsent(plugin, entry) == null;
        if (found == null) {
            reader.addProblem(entry.get("name")
                    .error("in profile " + name + ": plugin " + plugin + " in pluginConfig not registered"
                            + didYouMean(plugin)));
            return;
        }
        if (!first) {
            reader.warn(
                    entry, "the descheduler ignores a second entry for " + plugin + "; give it a profile of its own");
        }
        try {
            configured.putIfAbsent(plugin, bind(found, entry.get("args"), first));
        } catch (BadInputException problem) {
            reader.addProblem(withUpstreamMessage(problem, entry));
        }
    }

    private <A extends Record> ConfiguredPlugin<A> bind(
            DeschedulerPlugin<A> plugin, Input written, boolean shouldReview) {
        A bound = written.without("apiVersion").without("kind").bind(plugin.argsType());
        return new ConfiguredPlugin<>(
                plugin,
                shouldReview ? written.parsed(() -> plugin.review(bound, new Review(plugin.name(), written))) : bound);
    }

    private BadInputException withUpstreamMessage(BadInputException problem, Input entry) {
        String text = problem.problem();
        if (problem.isUnknownField()) {
            text = "strict decoding error: " + text;
        } else if (problem.field().contains("labelSelector")) {
            text = "in profile " + name + ": failed to get label selectors from strategy's params: " + text;
        } else {
            text = "in profile " + name + ": " + text;
        }
        return new BadInputException(Objects.requireNonNullElse(problem.position(), entry.position()), text)
                .under(problem.field());
    }

    private List<ConfiguredPlugin<?>> withDefaultEvictor(String point, Class<?> type) {
        List<ConfiguredPlugin<?>> all = enabled(point, type);
        ConfiguredPlugin<?> evictor = configured.get(DEFAULT_EVICTOR);
        enabledNames.add(DEFAULT_EVICTOR);
        if (evictor != null && type.isInstance(evictor.plugin()) && !all.contains(evictor)) {
            all.add(0, evictor);
        }
        return all;
    }

    private List<ConfiguredPlugin<?>> enabled(String point, Class<?> type) {
        Input lists = profile.get("plugins").get(point);
        reader.warnOfUnknownFields(lists, List.of("enabled", "disabled"));
        for (Input disabled : lists.get("disabled").elements()) {
            if (lists.get("enabled").strings().contains(disabled.string())) {
                reader.warn(
                        disabled,
                        "the descheduler ignores disabled, so " + disabled.string() + " runs; take it out of enabled");
            } else if (disabled.string().equals(DEFAULT_EVICTOR)) {
                reader.warn(
                        disabled,
                        "the descheduler ignores disabled, and " + DEFAULT_EVICTOR
                                + " always runs; loosen it by its args");
            }
        }
        List<ConfiguredPlugin<?>> all = new ArrayList<>();
        for (Input entry : lists.get("enabled").elements()) {
            String plugin = entry.string();
            enabledNames.add(plugin);
            ConfiguredPlugin<?> known = configured.get(plugin);
            if (known != null && type.isInstance(known.plugin())) {
                all.add(known);
                skipIfEnabled.getOrDefault(plugin, () -> {}).run();
            } else if (point.endsWith("sort")) {
                // Upstream never reads these two lists, so nothing in them can fail a profile.
                reader.warn(entry, "the descheduler ignores it: " + whyNotEnabled(plugin, point));
            } else {
                skip(entry, whyNotEnabled(plugin, point));
            }
        }
        return all;
    }

    private String whyNotEnabled(String plugin, String point) {
        if (!reader.plugins.containsKey(plugin)) {
            return "there is no plugin " + plugin + didYouMean(plugin);
        }
        return configured.containsKey(plugin)
                ? plugin + " is not a " + point + " plugin; " + howToEnable(plugin)
                : plugin + " has no pluginConfig entry; add pluginConfig: [{name: " + plugin + "}]";
    }

    private String howToEnable(String plugin) {
        DeschedulerPlugin<?> found = reader.plugins.get(plugin);
        String point = "sort";
        if (found instanceof DescheduleStrategy) {
            point = "deschedule";
        } else if (found instanceof BalanceStrategy) {
            point = "balance";
        } else if (found instanceof EvictionFilter) {
            point = "filter";
        } else if (found instanceof PreEvictionFilter) {
            point = "preevictionfilter";
        }
        return "in the profile, write plugins: {" + point + ": {enabled: [" + plugin + "]}}";
    }

    private String didYouMean(String plugin) {
        String nearest = Words.nearest(plugin, reader.plugins.keySet());
        return nearest == null ? "" : "; did you mean \"" + nearest + "\"?";
    }

    private void skip(Input about, String why) {
        skipped = true;
        reader.warn(about, "the descheduler skips the whole profile " + name + ": " + why);
    }

    final class Review implements PolicyReview {
        private final String plugin;
        private final Input args;

        Review(String plugin, Input args) {
            this.plugin = plugin;
            this.args = args;
        }

        @Override
        public Input args() {
            return args;
        }

        @Override
        public Input policy() {
            return reader.policy;
        }

        @Override
        public <T extends ApiObject> Optional<T> get(Key<T> key) {
            return Optional.ofNullable(reader.setup.server().get(key));
        }

        @Override
        public void report(Diagnostic diagnostic) {
            reader.setup.world().report(diagnostic);
        }

        @Override
        public void warn(Input about, String text) {
            reader.warn(about, text);
        }

        @Override
        public void skipProfile(Input about, String why) {
            skipIfEnabled.put(plugin, () -> skip(about, why));
        }
    }
}
