package io.towtank.scenarios.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.Programs;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class KubectlTest {
    private static final Duration UNTIL_SCRAPED = Duration.ofMinutes(3);

    private static final String WEB = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              replicas: 3
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  containers: [{name: c, image: "app:1", resources: {requests: {cpu: 100m, memory: 64Mi}}}]
            """;

    @AutoClose
    private final HttpsRig rig = new HttpsRig();

    @TempDir
    Path folder;

    private Path program;

    @BeforeEach
    void serve() throws IOException {
        program = Programs.find("kubectl");
        rig.api.writeKubeconfig(folder.resolve("kubeconfig"));
        rig.api.setSpeed(100);
        Files.writeString(folder.resolve("web.yaml"), WEB);
    }

    private String kubectl(String line) throws Exception {
        return kubectl(0, line);
    }

    private String kubectl(int status, String line) throws Exception {
        return Binaries.run(program, folder, status, line);
    }

    @Test
    void authAnswersByTheRoles() throws Exception {
        String app = " --as system:serviceaccount:default:app";
        kubectl("create serviceaccount app");
        kubectl("create rolebinding app --clusterrole view --serviceaccount default:app");

        assertThat(kubectl("auth can-i list pods" + app)).isEqualTo("yes\n");
        assertThat(kubectl(1, "auth can-i list secrets" + app)).isEqualTo("no\n");
        assertThat(kubectl("auth whoami --token " + kubectl("create token app").strip()))
                .contains("system:serviceaccount:default:app");
    }

    @Test
    void aDeploymentFromApplyToDelete() throws Exception {
        assertThat(kubectl("apply -f web.yaml")).isEqualTo("deployment.apps/web created\n");
        kubectl("wait --for=condition=Available --timeout=2m deploy/web");
        Files.writeString(folder.resolve("web.yaml"), WEB.replace("app:1", "app:2"));
        assertThat(kubectl("apply -f web.yaml")).isEqualTo("deployment.apps/web configured\n");
        kubectl("scale deploy/web --replicas 2");
        assertThat(kubectl(1, "apply --server-side -f web.yaml")).contains("conflict", ".spec.replicas");
        Files.writeString(folder.resolve("web.yaml"), WEB.replace("app:1", "app:3"));
        assertThat(kubectl("apply --server-side --force-conflicts -f web.yaml"))
                .isEqualTo("deployment.apps/web serverside-applied\n");
        assertThat(kubectl("apply view-last-applied deploy/web")).contains("app:3");
        kubectl("rollout restart deploy/web");
        assertThat(kubectl("rollout status deploy/web")).endsWith("successfully rolled out\n");

        assertThat(kubectl("get deploy,pods -o wide"))
                .containsPattern("web +3/3 +3 +3 +\\w+ +c +app:3 +app=web")
                .containsPattern("1/1 +Running +0 +\\w+ +10\\.[\\d.]+ +pool-\\d");
        assertThat(kubectl("describe deploy/web")).contains("3 available", "Scaled up replica set");
        assertThat(kubectl("events --for deploy/web")).contains("ScalingReplicaSet");
        rig.sim.runFor(UNTIL_SCRAPED);
        assertThat(kubectl("top pods")).containsPattern("web-\\S+ +100m +64Mi");
        assertThat(kubectl(1, "logs deploy/web")).contains("pods/log is not modelled");
        kubectl("delete --cascade=foreground -f web.yaml");
        assertThat(rig.sim.pods()).isEmpty();
    }

    @Test
    void aNodeIsCordonedTaintedAndDrainedUnderAWatch() throws Exception {
        rig.sim.apply(WEB);
        kubectl("rollout status deploy/web");
        String node = rig.sim.pods().get(0).getSpec().getNodeName();
        Path watched = folder.resolve("watched");
        Process watch = Binaries.start(program, folder, watched, "get", "nodes", "-w");
        try {
            awaitText(watched, "pool-3");
            kubectl("cordon " + node);
            awaitText(watched, "Ready,SchedulingDisabled");
        } finally {
            watch.destroyForcibly().waitFor();
        }
        kubectl("taint node " + node + " dedicated=db:NoSchedule");

        assertThat(kubectl("describe node " + node)).contains("dedicated=db:NoSchedule", "web-");
        rig.sim.runFor(UNTIL_SCRAPED);
        assertThat(kubectl("top nodes")).containsPattern(node + " +\\d00m");
        assertThat(kubectl("drain " + node)).contains("evicted", node + " drained");
        assertThat(rig.sim.pods())
                .hasSize(3)
                .noneMatch(pod -> node.equals(pod.getSpec().getNodeName()));
    }

    @Test
    void aCustomResourceInAListHasItsOwnColumns() throws Exception {
        kubectl("apply -f "
                + Files.copy(Rig.DEFINITION, folder.resolve("crd.yaml")).getFileName());
        Files.writeString(
                folder.resolve("list.yaml"),
                "apiVersion: v1\nkind: List\nitems: [{apiVersion: example.com/v1, kind: Website, metadata: {name: shop}, spec: {image: nginx}}]");
        Files.writeString(folder.resolve("web.yaml"), WEB.replace("replicas", "replicsa"));

        assertThat(kubectl("apply -f list.yaml")).isEqualTo("website.example.com/shop created\n");
        assertThat(kubectl("get site")).containsPattern("NAME +IMAGE +WANTED\nshop +nginx +1");
        assertThat(kubectl(1, "apply -f web.yaml")).contains("unknown field \"spec.replicsa\"");
    }

    @Test
    void createStoresFromProtobufWhatItWouldFromJson() throws Exception {
        rig.api.setSpeed(0);
        for (String form : List.of(
                "namespace shop",
                "deployment web --image=app:1 --replicas=0 --port=80 -- serve",
                "job once --image=app:1",
                "cronjob nightly --image=app:1 --schedule=@daily",
                "configmap settings --from-literal=a=1 --from-literal=empty=",
                "secret generic login --from-literal=password=secret",
                "service nodeport web --tcp=80:http",
                "serviceaccount robot",
                "role reader --verb=get,list --resource=pods,deployments.apps",
                "rolebinding reader --role=reader --serviceaccount=default:robot",
                "quota small --hard=cpu=1500m,pods=2",
                "poddisruptionbudget web --selector=app=web --min-available=0",
                "priorityclass low --value=-5",
                "ingress web --rule=shop.example/*=web:80")) {
            Fields inJson = Json.parse(kubectl("create -o json --dry-run=client " + form), form);
            Fields stored = Json.parse(kubectl("create -o json " + form), form);
            assertHas(stored, inJson.without("status"), form);
        }
        assertThat(kubectl("autoscale deploy/web --min=2 --max=5 --cpu-percent=60"))
                .contains("web autoscaled");
        assertThat(kubectl("get hpa.v1.autoscaling web")).containsPattern("cpu: \\S+/60% +2 +5");
    }

    private static void assertHas(Object stored, Object sent, String path) {
        if (sent instanceof Fields fields) {
            fields.forEach((key, value) -> {
                if (!value.equals(Fields.NULL) && !value.equals(Fields.EMPTY)) {
                    assertThat(((Fields) stored).keys()).as(path).contains(key);
                    assertHas(((Fields) stored).get(key), value, path + "." + key);
                }
            });
        } else if (sent instanceof List<?> list) {
            assertThat((List<?>) stored).as(path).hasSameSizeAs(list);
            for (int i = 0; i < list.size(); i++) {
                assertHas(((List<?>) stored).get(i), list.get(i), path + "[" + i + "]");
            }
        } else {
            assertThat(stored).as(path).isEqualTo(sent);
        }
    }

    @Test
    void explainShowsTheFieldsOfBuiltInAndCustomKinds() throws Exception {
        rig.sim.apply(Rig.DEFINITION);

        assertThat(kubectl("explain deployment.spec.template.spec.containers.livenessProbe"))
                .containsPattern("httpGet\\s+<HTTPGetAction>")
                .containsPattern("periodSeconds\\s+<integer>");
        assertThat(kubectl("explain website.spec")).containsPattern("image\\s+<string> -required-");
    }

    @Test
    void everyKindHasATable() throws Exception {
        String kinds = String.join(
                ",", kubectl("api-resources --verbs=list -o name").lines().toList());
        rig.sim.apply(Path.of("src/test/resources/io/towtank/scenarios/server/every-kind.yaml"));
        kubectl("wait --for=condition=Complete --timeout=2m job/once");

        assertThat(kubectl("get -o wide " + kinds))
                .containsPattern("job.batch/once +Complete +1/1")
                .containsPattern("endpoints/db +10\\.[\\d.]+:5432 ")
                .containsPattern("daemonset.apps/agent +3 +3")
                .containsPattern("service/db +ClusterIP +10\\.96\\.\\S+ +<none> +5432/TCP +\\w+ +app=db")
                .containsPattern("StatefulSet/db +cpu: \\S+/80% +1 +3")
                .containsPattern("persistentvolume/disk +1Gi +RWO +Retain +Bound +default/data");
    }

    private static void awaitText(Path file, String text) throws Exception {
        while (!Files.readString(file).contains(text)) {
            Thread.sleep(20);
        }
    }
}
