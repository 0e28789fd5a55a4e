package io.towtank.core.api.admission;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a webhook configuration.
 *
 * @param service null for a webhook that is called by its URL
 * @param conditional whether it has {@code matchConditions}
 * @param late whether its configuration came after time 0
 */
record Webhook(
        Key<?> configuration,
        String name,
        RequestMatcher matcher,
        @Nullable Key<?> service,
        String url,
        boolean failsClosed,
        boolean conditional,
        boolean late) {

    static List<Webhook> allOf(Unstructured configuration, boolean late) {
        return configuration.body().objects("webhooks", webhook -> {
            Fields target = webhook.object("clientConfig").object("service");
            Key<?> service = Kind.SERVICE.key(target.string("namespace", ""), target.string("name", ""));
            String url = "https://" + service.name() + "." + service.namespace() + ".svc:" + target.number("port", 443)
                    + target.string("path", "/") + "?timeout=" + webhook.number("timeoutSeconds", 10) + "s";
            return new Webhook(
                    configuration.key(),
                    webhook.string("name", ""),
                    RequestMatcher.of(webhook, "rules"),
                    target.isEmpty() ? null : service,
                    url,
                    !webhook.string("failurePolicy", "Fail").equals("Ignore"),
                    !webhook.objects("matchConditions").isEmpty(),
                    late);
        });
    }

    boolean mutates() {
        return configuration.kind().name().startsWith("Mutating");
    }
}
