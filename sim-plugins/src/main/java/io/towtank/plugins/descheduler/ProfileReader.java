package io.towtank.plugins.descheduler;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.manifest.Document;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one profile of a policy. */
final class ProfileReader {
    private static final String EVICTOR = "DefaultEvictor";
    private static final List<String> POINTS =
            List.of("presort", "sort", "deschedule", "balance", "filter", "preevictionfilter");

    private final PolicyReader reader;
    private final Input profile;
    private final String name;
    private final Map<String, Input> entries = new LinkedHashMap<>();
    private final Map<String, Configured<?>> configured = new HashMap<>();
    private final Map<String, Runnable> skipIfEnabled = new HashMap<>();
    private final Set<String> named = new HashSet<>();
    private boolean skipped;

    ProfileReader(PolicyReader reader, Input profile) {
        this.reader = reader;
        this.profile = profile;
        this.name = profile.get("name").string("");
    }

    /** Empty for a profile that the real descheduler logs an error for, and skips. */
    Optional<Policy.Profile> read() {
        reader.warnOfOthers(profile, List.of("name", "pluginConfig", "plugins"));
        reader.warnOfOthers(profile.get("plugins"), POINTS);
        for (Input entry : profile.get("pluginConfig").elements()) {
            reader.warnOfOthers(entry, List.of("name", "args"));
            configure(entry.get("name").string(""), entry);
        }
        if (!entries.containsKey(EVICTOR)) {
            configure(EVICTOR, Input.of(Fields.EMPTY, EVICTOR));
        }
        Policy.Profile read = new Policy.Profile(
                name,
                enabled("deschedule", Configured::deschedule),
                enabled("balance", Configured::balance),
                withEvictor("filter", Configured::filter),
                withEvictor("preevictionfilter", Configured::preEvictionFilter),
                enabled("presort", Configured::order),
                enabled("sort", Configured::order));
        entries.forEach((plugin, entry) -> {
            if (configured.containsKey(plugin) && !named.contains(plugin)) {
                reader.warn(
                        entry, plugin + " is configured but not enabled, so it does not run; " + howToEnable(plugin));
            }
        });
        return skipped ? Optional.empty() : Optional.of(read);
    }

    private void configure(String plugin, Input entry) {
        DeschedulerPlugin<?> found = reader.plugins().get(plugin);
        boolean first = entries.putIfAbsent(plugin, entry) == null;
        if (found == null) {
            reader.problem(entry.get("name")
                    .error("in profile " + name + ": plugin " + plugin + " in pluginConfig not registered"
                            + nearest(plugin)));
            return;
        }
        if (!first) {
            reader.warn(
                    entry, "the descheduler ignores a second entry for " + plugin + "; give it a profile of its own");
        }
        try {
            configured.putIfAbsent(plugin, bind(found, entry.get("args"), first));
        } catch (BadInputException problem) {
            reader.problem(reworded(problem, entry));
        }
    }

    private <A extends Record> Configured<A> bind(DeschedulerPlugin<A> plugin, Input written, boolean counts) {
        Input args = written;
        if (written.has("apiVersion") || written.has("kind")) {
            Fields own = written.fields().without("apiVersion").without("kind");
            args = new Document(own, written.document().locator()).input();
        }
        A bound = args.bind(plugin.argsType());
        return new Configured<>(
                plugin,
                counts ? written.parsed(() -> plugin.review(bound, new Review(plugin.name(), written))) : bound);
    }

    private BadInputException reworded(BadInputException problem, Input entry) {
        String text = problem.problem();
        if (text.startsWith("unknown field")) {
            text = "strict decoding error: " + text;
        } else if (problem.field().contains("labelSelector")) {
            text = "in profile " + name + ": failed to get label selectors from strategy's params: " + text;
        } else {
            text = "in profile " + name + ": " + text;
        }
        return new BadInputException(Objects.requireNonNullElse(problem.position(), entry.position()), text)
                .under(problem.field());
    }

    private <T> List<Policy.Enabled<T>> withEvictor(
            String point, Function<Configured<?>, @Nullable Function<Pass, T>> role) {
        List<Policy.Enabled<T>> all = enabled(point, role);
        Configured<?> evictor = configured.get(EVICTOR);
        Function<Pass, T> start = evictor == null ? null : role.apply(evictor);
        named.add(EVICTOR);
        if (start != null && all.stream().noneMatch(each -> each.name().equals(EVICTOR))) {
            all.add(0, new Policy.Enabled<>(EVICTOR, start));
        }
        return all;
    }

    private <T> List<Policy.Enabled<T>> enabled(
            String point, Function<Configured<?>, @Nullable Function<Pass, T>> role) {
        Input lists = profile.get("plugins").get(point);
        reader.warnOfOthers(lists, List.of("enabled", "disabled"));
        for (Input disabled : lists.get("disabled").elements()) {
            if (lists.get("enabled").strings().contains(disabled.string())) {
                reader.warn(
                        disabled,
                        "the descheduler ignores disabled, so " + disabled.string() + " runs; take it out of enabled");
            } else if (disabled.string().equals(EVICTOR)) {
                reader.warn(
                        disabled,
                        "the descheduler ignores disabled, and " + EVICTOR + " always runs; loosen it by its args");
            }
        }
        List<Policy.Enabled<T>> all = new ArrayList<>();
        for (Input entry : lists.get("enabled").elements()) {
            String plugin = entry.string();
            named.add(plugin);
            Configured<?> known = configured.get(plugin);
            Function<Pass, T> start = known == null ? null : role.apply(known);
            if (start != null) {
                all.add(new Policy.Enabled<>(plugin, start));
                skipIfEnabled.getOrDefault(plugin, () -> {}).run();
            } else if (point.endsWith("sort")) {
                // Upstream never reads these two lists, so nothing in them can fail a profile.
                reader.warn(entry, "the descheduler ignores it: " + whyNot(plugin, point));
            } else {
                skip(entry, whyNot(plugin, point));
            }
        }
        return all;
    }

    private String whyNot(String plugin, String point) {
        if (!reader.plugins().containsKey(plugin)) {
            return "there is no plugin " + plugin + nearest(plugin);
        }
        return configured.containsKey(plugin)
                ? plugin + " is not a " + point + " plugin; " + howToEnable(plugin)
                : plugin + " has no pluginConfig entry; add pluginConfig: [{name: " + plugin + "}]";
    }

    private String howToEnable(String plugin) {
        DeschedulerPlugin<?> found = reader.plugins().get(plugin);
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

    private String nearest(String plugin) {
        String nearest = Words.nearest(plugin, reader.plugins().keySet());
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
            return reader.policy();
        }

        @Override
        public <T extends ApiObject> Optional<T> get(Key<T> key) {
            return Optional.ofNullable(reader.server().get(key));
        }

        @Override
        public void report(Diagnostic diagnostic) {
            reader.report(diagnostic);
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
