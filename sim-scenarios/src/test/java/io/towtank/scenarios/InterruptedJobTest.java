package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.play;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Kind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterruptedJobTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            towtank/unhealthy-after: 30s                         | Failed
            towtank/disk: 2Gi                                    | Failed
            towtank/unhealthy-after: 30s, towtank/stop-after: 1s | Complete
            """)
    void aStoppedContainerHasNotDoneItsWorkUnlessItsShutdownIsDeclared(String annotations, String outcome) {
        Result result = play("", document("""
                {apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {backoffLimit: 1, template: {
                 metadata: {annotations: {towtank/run-for: 10m, %s}},
                 spec: {restartPolicy: Never, volumes: [{name: v, emptyDir: {sizeLimit: 1Gi}}], containers: [
                  {name: c, image: c, livenessProbe: {tcpSocket: {port: 80}}, volumeMounts: [{name: v, mountPath: /v}]}]}}}}""".formatted(annotations)));

        assertThat(result.simulation()
                        .server()
                        .list(Kind.JOB)
                        .get(0)
                        .conditions()
                        .isTrue(outcome))
                .isTrue();
    }
}
