package io.towtank.scenarios.change;

import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.scenarios.ManifestChange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnknownFieldsTest {
    private static final String DEFINITION = document("""
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: notes.example.com},
          spec: {group: example.com, scope: Namespaced, names: {kind: Note, plural: notes}, versions: [
            {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {text: {type: string}}}}},
            {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {body: {type: string}}}}}]}}""");
    private static final ChangeCheck CHECK =
            ChangeCheck.of(onPool("", DEFINITION)).withSeeds("1..1");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        rbac.authorization.k8s.io/v1    | ClusterRole                    | rules: []
        rbac.authorization.k8s.io/v1    | Role                           | rules: []
        networking.k8s.io/v1            | NetworkPolicy                  | spec: {podSelector: {}}
        admissionregistration.k8s.io/v1 | ValidatingWebhookConfiguration | webhooks: []
        example.com/v1                  | Note                           | text: a
        example.com/v2                  | Note                           | body: a
        """)
    void aMisspeltFieldIsAFinding(String apiVersion, String kind, String field) {
        String object = document("{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: a}, %s}");

        assertThat(CHECK.apply(ManifestChange.parse(object.formatted(field))).findings())
                .isEmpty();
        assertThat(CHECK.apply(ManifestChange.parse(object.formatted(field + ", x" + field)))
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.code()).isEqualTo("unknown-field");
                    assertThat(finding.text()).contains("unknown field \"x", "at change:");
                });
    }
}
