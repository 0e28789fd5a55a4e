package io.towtank.plugins.descheduler;

import io.towtank.core.actor.Setup;
import io.towtank.core.api.Deletion;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Selector;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Reads a policy. It rejects what the real descheduler rejects, and warns of what that one silently ignores. */
final class PolicyReader {
    private static final String VERSION = "descheduler/v1alpha2";
    private static final List<String> FIELDS = List.of(
            "apiVersion",
            "kind",
            "metadata",
            "profiles",
            "nodeSelector",
            "maxNoOfPodsToEvictPerNode",
            "maxNoOfPodsToEvictPerNamespace",
            "maxNoOfPodsToEvictTotal",
            "evictionFailureEventNotification",
            "metricsCollector",
            "metricsProviders",
            "gracePeriodSeconds");
    private static final String EXAMPLE_PROFILES =
            "profiles: [{name: main, pluginConfig: [{name: NAME, args: {...}}], plugins: {deschedule: {enabled:"
                    + " [NAME]}}}]";

    final Setup setup;
    final Input policy;
    final Map<String, DeschedulerPlugin<?>> plugins = new TreeMap<>();
    private final Document document;
    private final List<BadInputException> problems = new ArrayList<>();

    PolicyReader(Setup setup, Document document) {
        this.setup = setup;
        this.document = document;
        this.policy = document.input();
        for (DeschedulerPlugin<?> plugin : setup.extensions(DeschedulerPlugin.class)) {
            plugins.putIfAbsent(plugin.name(), plugin);
        }
    }

    Policy read() {
        checkVersion();
        warnOfUnknownFields(policy, FIELDS);
        List<Policy.Profile> profiles = new ArrayList<>();
        for (Input profile : policy.get("profiles").elements()) {
            new ProfileReader(this, profile).read().ifPresent(profiles::add);
        }
        if (policy.get("profiles").elements().isEmpty()) {
            warn(policy.get("profiles"), "there are none, so nothing is evicted; write " + EXAMPLE_PROFILES);
        }
        checkMetricsProviders();
        throwProblems();
        Input grace = policy.get("gracePeriodSeconds");
        return new Policy(
                profiles,
                nodeSelector(),
                limit("maxNoOfPodsToEvictTotal"),
                limit("maxNoOfPodsToEvictPerNode"),
                limit("maxNoOfPodsToEvictPerNamespace"),
                policy.get("evictionFailureEventNotification").bool(false),
                grace.isPresent() ? Deletion.DEFAULT.withGraceSeconds(grace.number()) : Deletion.DEFAULT);
    }

    /** Collects an error, so that all errors can be reported together. */
    void addProblem(BadInputException problem) {
        problems.add(problem);
    }

    void warn(Input about, String text) {
        setup.world().mistake("descheduler-policy", about.error(text));
    }

    /** Outside {@code args}, the real descheduler ignores the fields that it does not know. */
    void warnOfUnknownFields(Input object, List<String> known) {
        object.entries().forEach((key, value) -> {
            if (known.contains(key)) {
                return;
            }
            boolean misplaced = key.equals("plugins") || key.equals("pluginConfig") || key.equals("strategies");
            warn(
                    value,
                    misplaced
                            ? "the descheduler ignores it here, so it enables nothing; plugins and pluginConfig belong"
                                    + " side by side in a profile: "
                                    + EXAMPLE_PROFILES
                            : "the descheduler ignores it: " + Words.unknown("field", key, known));
        });
    }

    private void checkVersion() {
        if (document.apiVersion().equals(VERSION)) {
            return;
        }
        String fix = policy.has("strategies")
                ? ", and turn each of the strategies into a pluginConfig entry whose args are its params, enabled"
                        + " under deschedule or balance: " + EXAMPLE_PROFILES
                        + "; the evict... flags, nodeFit and thresholdPriority become "
                        + "the args of DefaultEvictor"
                : "";
        throw policy.get("apiVersion")
                .error("no kind \"DeschedulerPolicy\" is registered for version \"" + document.apiVersion()
                        + "\"; set apiVersion to " + VERSION + fix);
    }

    private Selector nodeSelector() {
        Input field = policy.get("nodeSelector");
        String text = field.string("");
        try {
            return Selector.parse(text);
        } catch (BadInputException unreadable) {
            warn(field, "the descheduler evicts nothing, because this does not parse: " + unreadable.problem());
            return Selector.NOTHING;
        }
    }

    private long limit(String name) {
        Input field = policy.get(name);
        long limit = field.or(Long.MAX_VALUE, Input::number);
        if (limit < 0) {
            throw field.error("decoding error: " + limit + " must not be negative");
        }
        if (limit == 0) {
            warn(field, "a limit of 0 lets no pod go; leave it out for no limit");
        }
        return limit;
    }

    private void checkMetricsProviders() {
        Set<String> sources = new HashSet<>();
        warnOfUnknownFields(policy.get("metricsCollector"), List.of("enabled"));
        for (Input provider : policy.get("metricsProviders").elements()) {
            warnOfUnknownFields(provider, List.of("source", "prometheus"));
            String source = provider.get("source").string("");
            if (!sources.add(source)) {
                addProblem(provider.error("metric provider \"" + source
                        + "\" is already configured, each source can be configured only once"));
            } else if (source.equals("Prometheus")) {
                checkPrometheus(provider.get("prometheus"));
            } else if (source.equals("KubernetesMetrics")
                    && policy.get("metricsCollector").get("enabled").bool(false)) {
                addProblem(provider.error(
                        "it is not allowed to combine metrics provider when metrics collector is enabled"));
            }
        }
    }

    private void checkPrometheus(Input prometheus) {
        Input secret = prometheus.get("authToken").get("secretReference");
        if (!prometheus.isPresent()) {
            addProblem(prometheus.error("prometheus configuration is required when prometheus source is enabled"));
        } else if (prometheus.get("url").string("").isEmpty()) {
            addProblem(prometheus.error("prometheus URL is required when prometheus is enabled"));
        }
        if (prometheus.has("authToken") && !secret.isPresent()) {
            addProblem(secret.error("prometheus authToken secret is expected to be set when authToken field is"));
        } else if (secret.isPresent()
                && (secret.get("name").string("").isEmpty()
                        || secret.get("namespace").string("").isEmpty())) {
            addProblem(secret.error("prometheus authToken secret reference does not set both namespace and name"));
        }
    }

    private void throwProblems() {
        if (problems.size() == 1) {
            throw problems.get(0);
        }
        if (!problems.isEmpty()) {
            StringJoiner all = new StringJoiner(", ", "[", "]");
            problems.forEach(problem -> all.add(problem.problem()));
            throw new BadInputException(
                    Objects.requireNonNullElse(problems.get(0).position(), document.position()), all.toString());
        }
    }
}
