package io.towtank.scenarios.change;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.text;
import static io.towtank.scenarios.assertj.AnswerAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.reader.Json;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real API server of 1.34 refuses each value that is refused here, and accepts the others. */
class SecretValuesTest {
    private static String secret(String fields) {
        return document("{apiVersion: v1, kind: Secret, metadata: {name: s}, " + fields + "}");
    }

    private static ChangeReview review(String cluster, String change) {
        return ChangeCheck.of(Scenario.parse(text(POOL, cluster)))
                .withSeeds("1..1")
                .apply(ManifestChange.parse(change));
    }

    /** What the reader leaves of a manifest, as a stored scenario has it. */
    private static String rewritten(String manifest) {
        return Json.text(Manifests.parse(manifest, "f").get(0).content());
    }

    /** The cluster has the same object, since a scenario may hold placeholders. */
    private static void assertRefused(String change, String why) {
        ChangeReview review = review(change, change);

        assertThat(review.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.code()).isEqualTo("refused");
            assertThat(finding.text()).contains(why, "at change:");
        });
        assertThat(review.toText() + review.toJson()).doesNotContain("hunter", "aHVudGVy", "86753090");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        data: {k: hunter2}                                                              | cannot be handled as a Secret: illegal base64 data in data[k]
        data: {k: aHVudGVyMg}                                                           | illegal base64
        data: {k: "aHVudGVyMg== "}                                                      | illegal base64
        data: {k: aHVudGVyMg==YQ==}                                                     | illegal base64
        data: {k: !!binary aHVudGVyMg==}                                                | illegal base64
        data: {k: hunter_2}                                                             | illegal base64
        data: {k: hunter2}, stringData: {k: a}                                          | illegal base64
        data: {k: 86753090}                                                             | cannot unmarshal number
        data: {k: {a: hunter2}}                                                         | cannot unmarshal object
        stringData: {k: 86753090}                                                       | cannot unmarshal number
        stringData: {k: true}                                                           | cannot unmarshal bool
        stringData: {k: [hunter2]}                                                      | cannot unmarshal array
        type: kubernetes.io/dockercfg, data: {.dockercfg: aHVudGVyMg==}                 | Secret "s" is invalid: data[.dockercfg]: Invalid value: "<secret contents redacted>"
        type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: hunter2}  | data[.dockerconfigjson]: Invalid
        type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "[]"}     | data[.dockerconfigjson]: Invalid
        type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: ""}             | data[.dockerconfigjson]: Invalid
        type: kubernetes.io/ssh-auth, data: {ssh-privatekey: ""}                        | data[ssh-privatekey]: Required
        type: kubernetes.io/service-account-token                                       | service-account.name]: Required
        """)
    void refusesAValueWithoutShowingIt(String fields, String why) {
        assertRefused(secret(fields), why);
        assertThat(rewritten(secret(fields))).doesNotContain("hunter", "aHVudGVy", "86753090");
        assertThat(rewritten(rewritten(secret(fields)))).isEqualTo(rewritten(secret(fields)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "data: {a: \"aHVu\\ndGVy\\n\", b: '', c: YR==, d: [1, 2]}, stringData: {e: hunter2}",
                "type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{\"auths\": {}}'}",
                "type: kubernetes.io/dockercfg, stringData: {.dockercfg: 'null'}",
                "type: kubernetes.io/dockercfg, data: {.dockercfg: !!binary ZTMwPQ==}",
                "type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: hunter2}",
                "type: kubernetes.io/tls, data: {tls.crt: '', tls.key: ''}"
            })
    void acceptsValidValuesAlsoOnceTheyAreDropped(String fields) {
        assertThat(review("", secret(fields))).hasPassed();
        assertThat(review("", rewritten(secret(fields)))).hasPassed();
    }

    @Test
    void theValuesMayHaveOneMebibyteTogether() {
        String full = "stringData: {a: " + "x".repeat((1 << 20) - 1) + "}, data: {b: YQ==}";

        assertThat(review("", secret(full))).hasPassed();
        assertRefused(secret(full.replace("YQ==", "YWE=")), "data: Too long: may not be more than 1048576 bytes");
    }

    @Test
    void annotationsAreCheckedBeforeTheyAreDropped() {
        String token = secret("type: kubernetes.io/service-account-token")
                .replace("name: s", "name: s, annotations: {kubernetes.io/service-account.name: robot}");

        assertThat(review("", token)).hasPassed();
        assertRefused(token.replace("robot", "86753090"), "cannot unmarshal number");
    }

    @Test
    void binaryDataMustBeBase64() {
        String map = document("{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, binaryData: {k: YQ==}}");

        assertThat(review("", map)).hasPassed();
        assertRefused(map.replace("YQ==", "YQ"), "illegal base64 data in binaryData[k]");
    }

    @Test
    void anImmutableSecretCannotBeCompared() {
        String frozen = secret("immutable: true, stringData: {k: a}");
        ChangeReview changed = review(frozen, frozen.replace("k: a", "k: b"));

        assertThat(changed.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(changed.toText()).contains("[immutable-secret]");
        assertThat(review("", frozen)).hasPassed();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        stringData: {k: a}       | stringData: {k: a, more: b} | FAILED
        data: {k: YQ==}          | stringData: {k: a, more: b} | FAILED
        data: {k: YQ==, j: YQ==} | data: {k: YQ==}             | FAILED
        stringData: {k: a}       | data: {k: YQ==}             | INCONCLUSIVE
        data: {k: YQ==}          | stringData: {k: a}          | INCONCLUSIVE
        stringData: {k: a, j: b} | stringData: {k: a}          | INCONCLUSIVE
        """)
    void theKeysOfAnImmutableSecretAreComparedAsTheyAreStored(String before, String after, Conclusion expected) {
        ChangeReview review = review(secret("immutable: true, " + before), secret("immutable: true, " + after));

        assertThat(review.conclusion()).isEqualTo(expected);
        assertThat(review.toText())
                .contains(expected == Conclusion.FAILED ? "field is immutable" : "give it a new name");
    }
}
