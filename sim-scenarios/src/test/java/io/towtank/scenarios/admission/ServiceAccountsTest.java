package io.towtank.scenarios.admission;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.play;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.scenarios.Result;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServiceAccountsTest {
    private static final String APP = WEB + "      serviceAccountName: old\n";
    private static final String DELETE = "{at: 2m, delete: {target: pod, selector: app=web}}";

    private static String account(String name) {
        return "{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + name + "}}";
    }

    private static List<String> refusals(Result result) {
        return result.simulation().events().stream()
                .filter(event -> event.reason().equals("FailedCreate"))
                .map(event -> event.message().replaceFirst("web-\\w+-", "web-HASH-"))
                .distinct()
                .toList();
    }

    @Test
    void whatTimeZeroRefersToExistsUntilItIsDeleted() {
        String removal = "{at: 1m, delete: {target: serviceaccount/old}}";

        assertThat(play("steps: [" + DELETE + "]", APP, document(account("other")))
                        .simulation()
                        .pods())
                .hasSize(3);
        assertThat(play("steps: [" + removal + ", " + DELETE + "]", APP, document(account("old")))
                        .simulation()
                        .pods())
                .isEmpty();
    }

    @Test
    void aLaterReferenceIsMissingIfTheInputShowsOtherAccounts() {
        String change =
                "{at: 1m, patch: {target: deployment/web, merge: {spec: {template: {spec: {serviceAccountName: new}}}}}}";
        Result result =
                play("steps: [" + change + ", {at: 5m, apply: " + account("new") + "}]", APP, document(account("old")));

        assertThat(refusals(result))
                .containsExactly("Error creating: pods \"web-HASH-\" is forbidden: error looking up"
                        + " service account default/new: serviceaccount \"new\" not found");
        assertThat(result.simulation().pods())
                .extracting(pod -> pod.getSpec().getServiceAccountName())
                .containsExactly("new", "new", "new");
        assertThat(play("steps: [" + change + "]", APP, document(account("old")))
                        .gaps())
                .isEmpty();
        assertThat(refusals(play("steps: [" + change + "]", APP))).isEmpty();
    }
}
