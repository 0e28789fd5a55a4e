package io.towtank.core.api.admission;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.store.Storage;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Webhooks admit all while their Service has an endpoint that answers, and follow their {@code failurePolicy} once it has none. */
final class Webhooks implements AdmissionPlugin {
    static final Gap NODE_WRITES = Gap.hindrance(
            "webhook-blocks-nodes",
            "A webhook that is down and fails closed matches Nodes, their Leases, or a write of a status.");
    static final Gap CONDITIONS =
            Gap.hindrance("webhook-conditions", "A webhook that is down and fails closed has `matchConditions`.");
    static final Gap NEVER_UP = Gap.hindrance(
            "webhook-never-up",
            "A webhook that fails closed matches a request before its Service has had a ready endpoint; and it came after time 0, or its pods start and never get Ready.");
    static final Gap TIMEOUT = Gap.hindrance(
            "webhook-timeout",
            "A write of a pod or a workload calls a webhook whose pods are all on dead nodes, and would wait for its `timeoutSeconds`.");

    private final Storage storage;
    private final Reporter reporter;
    final ServiceEndpoints endpoints = new ServiceEndpoints();
    /** Sorted as they are called: the mutating ones first, and then by the name of their configuration. */
    private final List<Webhook> all = new ArrayList<>();

    private boolean started;

    Webhooks(Storage storage, Reporter reporter) {
        this.storage = storage;
        this.reporter = reporter;
    }

    void start() {
        started = true;
    }

    void written(@Nullable ApiObject before, ApiObject object, boolean removed) {
        if (object.kind().equals(Kind.ENDPOINT_SLICE)) {
            if (endpoints.sliceChanged(before, removed ? null : object)) {
                checkHeartbeats();
            }
        } else if (object.kind().equals(Kind.SERVICE)) {
            endpoints.serviceChanged(object.key(), removed);
        } else if (isConfiguration(object)) {
            boolean late = started
                    && (before == null
                            || all.stream()
                                    .anyMatch(each ->
                                            each.late() && each.configuration().equals(object.key())));
            List<Webhook> given = removed ? List.of() : Webhook.allOf((Unstructured) object, late);
            all.removeIf(webhook -> webhook.configuration().equals(object.key()));
            all.addAll(given);
            all.sort(Comparator.comparing((Webhook each) -> !each.mutates())
                    .thenComparing(each -> each.configuration().name()));
            checkHeartbeats();
        }
    }

    private static boolean isConfiguration(ApiObject object) {
        return object.kind().group().equals(RequestMatcher.GROUP)
                && object.kind().name().endsWith("WebhookConfiguration");
    }

    @Override
    public void intercept(Attempt attempt) {
        for (int i = 0; i < all.size(); i++) {
            Webhook webhook = all.get(i);
            Key<?> service = webhook.service();
            if (service != null && endpoints.timesOut(service)) {
                reportTimeout(webhook, attempt);
            }
            if (service == null || !webhook.failsClosed()) {
                continue;
            }
            String failure = endpoints.failure(service);
            if (failure != null && webhook.matcher().matches(attempt, storage)) {
                fail(webhook, attempt, failure);
            } else if ((webhook.late() || endpoints.wasEverBacked(service))
                    && !endpoints.wasEverUp(service)
                    && webhook.matcher().matches(attempt, storage)) {
                // A webhook of time 0 has been running, so its pods' first start is no outage.
                String text = "admits all, though its Service " + service + " has had no ready endpoint yet";
                reporter.report(gap(NEVER_UP, webhook, attempt, text)
                        .unless(() -> !webhook.late() && endpoints.wasEverUp(service)));
            }
        }
    }

    /** The wait holds back a call that then passes, and shifts the retries of one that fails. */
    private void reportTimeout(Webhook webhook, Attempt attempt) {
        ApiObject object = attempt.object();
        if ((object instanceof Pod || WorkloadTemplate.KINDS.contains(object.kind()))
                && !attempt.subresource().equals("status")
                && webhook.matcher().matches(attempt, storage)) {
            String text =
                    "has all its pods on dead nodes, and times out at once, where a real call waits for its timeoutSeconds";
            reporter.report(gap(TIMEOUT, webhook, attempt, text));
        }
    }

    private void fail(Webhook webhook, Attempt attempt, String failure) {
        if (attempt.subresource().equals("status") || attempt.object() instanceof Node) {
            reportNodeWrites(webhook);
        } else if (webhook.conditional()) {
            String text = "is down, and refuses nothing here, as its matchConditions are not evaluated";
            reporter.report(gap(CONDITIONS, webhook, attempt, text));
        } else {
            throw new ApiException(
                    500,
                    "InternalError",
                    "Internal error occurred: failed calling webhook \"" + webhook.name()
                            + "\": failed to call webhook: Post \"" + webhook.url() + "\": " + failure);
        }
    }

    /** Heartbeats are no writes here, so no attempt shows that a webhook would stop them. */
    private void checkHeartbeats() {
        for (Webhook webhook : all) {
            ApiObject lease = Unstructured.of(Kind.LEASE, Meta.named("kube-node-lease", "node"), Fields.EMPTY);
            if (webhook.failsClosed()
                    && isDown(webhook)
                    && webhook.matcher().matches(new Attempt(Operation.UPDATE, "", lease, lease), storage)) {
                reportNodeWrites(webhook);
            }
        }
    }

    private void reportNodeWrites(Webhook webhook) {
        String text = "the webhook " + webhook.name()
                + " is down, and would refuse writes of Nodes, Leases or a status, which pass here";
        reporter.report(NODE_WRITES.about(webhook.configuration(), text).affectingAll());
    }

    private static Diagnostic gap(Gap gap, Webhook webhook, Attempt attempt, String text) {
        return gap.about(webhook.configuration(), "the webhook " + webhook.name() + " " + text)
                .affecting(List.of(attempt.object().key()));
    }

    boolean isDown(Webhook webhook) {
        Key<?> service = webhook.service();
        return service != null && endpoints.failure(service) != null;
    }

    /** The mutating webhooks that are called for that new pod. */
    List<Webhook> mutating(Pod pod) {
        if (all.isEmpty()) {
            return List.of();
        }
        Attempt attempt = new Attempt(Operation.CREATE, "", null, pod);
        return all.stream()
                .filter(each -> each.mutates() && each.matcher().matches(attempt, storage))
                .toList();
    }
}
