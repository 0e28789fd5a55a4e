package io.towtank.plugins.descheduler;

import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.diagnostic.Diagnostic;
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

/** Reads a policy: it refuses what the real descheduler refuses, and warns of what that one passes over in silence. */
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
    private static final String SHAPE =
            "profiles: [{name: main, pluginConfig: [{name: NAME, args: {...}}], plugins: {deschedule: {enabled:"
                    + " [NAME]}}}]";

    private final Setup setup;
    private final Document document;
    private final Input policy;
    private final Map<String, DeschedulerPlugin<?>> plugins = new TreeMap<>();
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
        warnOfOthers(policy, FIELDS);
        List<Policy.Profile> profiles = new ArrayList<>();
        for (Input profile : policy.get("profiles").elements()) {
            new ProfileReader(this, profile).read().ifPresent(profiles::add);
        }
        if (policy.get("profiles").elements().isEmpty()) {
            warn(policy.get("profiles"), "there are none, so nothing is evicted; write " + SHAPE);
        }
        checkMetricsProviders();
        refuseProblems();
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

    Input policy() {
        return policy;
    }

    Map<String, DeschedulerPlugin<?>> plugins() {
        return plugins;
    }

    ApiServer server() {
        return setup.server();
    }

    /** Keeps a reason to refuse the policy, so that all of them can be told together. */
    void problem(BadInputException problem) {
        problems.add(problem);
    }

    void warn(Input about, String text) {
        setup.world().mistake("descheduler-policy", about.error(text));
    }

    void report(Diagnostic diagnostic) {
        setup.world().report(diagnostic);
    }

    /** Outside {@code args}, the real descheduler ignores the fields that it does not know. */
    void warnOfOthers(Input object, List<String> known) {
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
                                    + SHAPE
                            : "the descheduler ignores it: " + Words.unknown("field", key, known));
        });
    }

    private void checkVersion() {
        if (document.apiVersion().equals(VERSION)) {
            return;
        }
        String fix = policy.has("strategies")
                ? ", and turn each of the strategies into a pluginConfig entry whose args are its params, enabled"
                        + " under deschedule or balance: " + SHAPE
                        + "; the evict... flags, nodeFit and thresholdPriority become "
                        + "the args of DefaultEvictor"
                : "";
        throw policy.get("apiVersion")
                .error("no kind \"DeschedulerPolicy\" is registered for version \"" + document.apiVersion()
                        + "\"; set apiVersion to " + VERSION + fix);
    }

    private Selector nodeSelector() {
        Input written = policy.get("nodeSelector");
        String text = written.string("");
        try {
            return Selector.parse(text);
        } catch (BadInputException unreadable) {
            warn(written, "the descheduler evicts nothing, because this does not parse: " + unreadable.problem());
            return Selector.NOTHING;
        }
    }

    private long limit(String field) {
        Input written = policy.get(field);
        long most = written.or(Long.MAX_VALUE, Input::number);
        if (most < 0) {
            throw written.error("decoding error: " + most + " must not be negative");
        }
        if (most == 0) {
            warn(written, "a limit of 0 lets no pod go; leave it out for no limit");
        }
        return most;
    }

    private void checkMetricsProviders() {
        Set<String> sources = new HashSet<>();
        warnOfOthers(policy.get("metricsCollector"), List.of("enabled"));
        for (Input provider : policy.get("metricsProviders").elements()) {
            warnOfOthers(provider, List.of("source", "prometheus"));
            String source = provider.get("source").string("");
            if (!sources.add(source)) {
                problem(provider.error("metric provider \"" + source
                        + "\" is already configured, each source can be configured only once"));
            } else if (source.equals("Prometheus")) {
                checkPrometheus(provider.get("prometheus"));
            } else if (source.equals("KubernetesMetrics")
                    && policy.get("metricsCollector").get("enabled").bool(false)) {
                problem(provider.error(
                        "it is not allowed to combine metrics provider when metrics collector is enabled"));
            }
        }
    }

    private void checkPrometheus(Input prometheus) {
        Input secret = prometheus.get("authToken").get("secretReference");
        if (!prometheus.isPresent()) {
            problem(prometheus.error("prometheus configuration is required when prometheus source is enabled"));
        } else if (prometheus.get("url").string("").isEmpty()) {
            problem(prometheus.error("prometheus URL is required when prometheus is enabled"));
        }
        if (prometheus.has("authToken") && !secret.isPresent()) {
            problem(secret.error("prometheus authToken secret is expected to be set when authToken field is"));
        } else if (secret.isPresent()
                && (secret.get("name").string("").isEmpty()
                        || secret.get("namespace").string("").isEmpty())) {
            problem(secret.error("prometheus authToken secret reference does not set both namespace and name"));
        }
    }

    private void refuseProblems() {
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
