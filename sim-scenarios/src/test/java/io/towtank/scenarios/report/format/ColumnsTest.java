package io.towtank.scenarios.report.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Manifests;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnsTest {
    @ParameterizedTest
    @CsvSource({
        "119s, 119s",
        "2m, 2m",
        "9m59s, 9m59s",
        "10m30s, 10m",
        "179m, 179m",
        "3h5m, 3h5m",
        "8h5m, 8h",
        "47h, 47h",
        "49h, 2d1h",
        "8d1h, 8d",
        "731d, 2y1d"
    })
    void agesAreRoundedAsKubectlRoundsThem(String age, String shown) {
        assertThat(Columns.age(0, Durations.parse(age))).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        phase: Pending                                                                                  | 0/2 Pending 0
        phase: Failed, reason: OutOfpods                                                                | 0/2 OutOfpods 0
        conditions: [{type: PodScheduled, status: "False", reason: SchedulingGated}]                    | 0/2 SchedulingGated 0
        initContainerStatuses: [{name: side, ready: true, state: {running: {}}}, {name: init, state: {running: {}}}] | 1/2 Init:1/2 0
        initContainerStatuses: [{name: side, restartCount: 2, state: {waiting: {reason: CrashLoopBackOff}}}] | 0/2 Init:CrashLoopBackOff 2
        phase: Failed, reason: Preempting, containerStatuses: [{name: c, state: {terminated: {exitCode: 137, reason: Error}}}] | 0/2 Error 0
        phase: Running, containerStatuses: [{name: c, ready: true, restartCount: 1, state: {running: {}}, lastState: {terminated: {finishedAt: "1970-01-01T00:00:40Z"}}}] | 1/2 Running 1 (20s ago)
        """)
    void podsAreShownAsKubectlShowsThem(String status, String shown) {
        Pod pod = Kind.POD.decode(
                Manifests.parse("""
                    apiVersion: v1
                    kind: Pod
                    metadata: {name: p}
                    spec:
                      initContainers: [{name: side, image: i, restartPolicy: Always}, {name: init, image: i}]
                      containers: [{name: c, image: i}]
                    status: {%s}
                    """.formatted(status), "pod").get(0).content());

        assertThat(Columns.ready(pod) + " " + Columns.status(pod) + " " + Columns.restarts(pod, Times.MINUTE))
                .isEqualTo(shown);
    }
}
