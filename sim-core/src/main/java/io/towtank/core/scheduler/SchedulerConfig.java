package io.towtank.core.scheduler;

import io.towtank.core.actor.Backoff;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@code KubeSchedulerConfiguration}, with its defaults. */
record SchedulerConfig(List<ProfileConfig> profiles, Backoff backoff, double qps, int burst) {
    private static final Gap EXTENDER = new Gap("scheduler-extender", "The scheduler's configuration has an extender.");

    static final String KIND = "KubeSchedulerConfiguration";

    private static final String PERCENTAGE = "percentageOfNodesToScore";
    private static final int INITIAL_BACKOFF_SECONDS = 1;
    private static final int MAX_BACKOFF_SECONDS = 10;
    private static final double QPS = 50;
    private static final double LEAST_QPS = 0.001;
    private static final int BURST = 100;

    static SchedulerConfig of(ProfileConfig profile) {
        return new SchedulerConfig(List.of(profile), backoff(INITIAL_BACKOFF_SECONDS, MAX_BACKOFF_SECONDS), QPS, BURST);
    }

    static SchedulerConfig read(Input input, ProfileReader reader, Reporter reporter) {
        input.only(
                "apiVersion",
                "kind",
                "parallelism",
                "leaderElection",
                "clientConnection",
                "enableProfiling",
                "enableContentionProfiling",
                PERCENTAGE,
                "podInitialBackoffSeconds",
                "podMaxBackoffSeconds",
                "profiles",
                "extenders",
                "delayCacheUntilActive");
        input.get("apiVersion").oneOf("apiVersion", List.of("kubescheduler.config.k8s.io/v1"));
        for (Input extender : input.get("extenders").elements()) {
            reporter.report(EXTENDER.everywhere("scheduler extenders are not modelled: "
                            + extender.get("urlPrefix").string("one without a urlPrefix") + " is never called")
                    .at(extender.position()));
        }
        Input connection =
                input.get("clientConnection").only("kubeconfig", "acceptContentTypes", "contentType", "qps", "burst");
        double qps = connection.get("qps").or(0.0, Input::decimal);
        if (qps > 0 && qps < LEAST_QPS) {
            throw connection.get("qps").error("is below the least, " + LEAST_QPS);
        }
        int burst = connection.get("burst").or(0, value -> value.integer(0, Integer.MAX_VALUE));
        int initial = input.get("podInitialBackoffSeconds")
                .or(INITIAL_BACKOFF_SECONDS, value -> value.integer(1, Integer.MAX_VALUE));
        int max =
                input.get("podMaxBackoffSeconds").or(MAX_BACKOFF_SECONDS, value -> value.integer(1, Integer.MAX_VALUE));
        if (max < initial) {
            throw input.get("podMaxBackoffSeconds").error("must be at least podInitialBackoffSeconds");
        }
        List<ProfileConfig> profiles = profiles(input, reader);
        reader.warnOfUnused(profiles);
        return new SchedulerConfig(profiles, backoff(initial, max), qps == 0 ? QPS : qps, burst == 0 ? BURST : burst);
    }

    private static List<ProfileConfig> profiles(Input input, ProfileReader reader) {
        int percentage = percentage(input, 0);
        List<Input> given = input.get("profiles").elements();
        if (given.isEmpty()) {
            return List.of(reader.read(Input.of(Fields.EMPTY, KIND), ProfileReader.DEFAULT_NAME, percentage));
        }
        Map<String, ProfileConfig> profiles = new LinkedHashMap<>();
        for (Input profile : given) {
            Input nameField = profile.only("schedulerName", PERCENTAGE, "plugins", "pluginConfig")
                    .get("schedulerName");
            String name = given.size() == 1 ? nameField.string(ProfileReader.DEFAULT_NAME) : nameField.string();
            if (name.isEmpty() || profiles.containsKey(name)) {
                throw nameField.error(name.isEmpty() ? "is required" : "there is a profile " + name + " already");
            }
            profiles.put(name, reader.read(profile, name, percentage(profile, percentage)));
        }
        return List.copyOf(profiles.values());
    }

    private static int percentage(Input parent, int otherwise) {
        return parent.get(PERCENTAGE).or(otherwise, value -> value.integer(0, 100));
    }

    private static Backoff backoff(int initialSeconds, int maxSeconds) {
        return new Backoff(Times.seconds(initialSeconds), Times.seconds(maxSeconds));
    }
}
