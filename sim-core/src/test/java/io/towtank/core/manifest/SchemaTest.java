package io.towtank.core.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.towtank.core.Manifests;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.Fields;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest {
    private static List<String> warnings(String pod) {
        List<String> warnings = new ArrayList<>();
        new Schema()
                .check(
                        Manifests.parse("apiVersion: v1\nkind: Pod\n" + pod, "f")
                                .get(0),
                        each -> warnings.add(each.toString()));
        return warnings;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        metadata: {labels: {a: no}}         | f:3:21: metadata.labels.a: expected a string, but found false; put it in quotes
        spec: {containers: {name: a}}       | f:3:8: spec.containers: expected a list, but found an object
        spec: {priority: 3000000000}        | f:3:8: spec.priority: expected a number that fits in 32 bits
        spec: {overhead: {memory: 1GB}}     | f:3:19: spec.overhead.memory: "1GB" is not a quantity
        status: {startTime: yesterday}      | f:3:10: status.startTime: "yesterday" is not a timestamp
        """)
    void aValueOfTheWrongTypeIsAnError(String pod, String message) {
        assertThatThrownBy(() -> warnings(pod)).hasMessageStartingWith(message);
    }

    @Test
    void anUnknownFieldIsAWarningWithTheNearestWord() {
        assertThat(warnings("spec: {containers: [{imgae: a}], topologySpreadConstraints: [{fallbackCriteria: [X]}]}"))
                .containsExactly("f:3:22: unknown field \"imgae\"; did you mean \"image\"?");
    }

    /** The schema goes by the names of Java fields, which must be those that Jackson's annotations give. */
    @ParameterizedTest
    @ValueSource(
            classes = {
                Pod.class,
                Node.class,
                Service.class,
                PersistentVolume.class,
                StatefulSet.class,
                CronJob.class,
                HorizontalPodAutoscaler.class
            })
    void everyFieldOfTheModelIsKnown(Class<?> model) {
        Fields object = ((Fields) everyField(model))
                .with("kind", model.getSimpleName())
                .with("apiVersion", HasMetadata.getApiVersion(model));

        assertThat(new Schema().check(object)).isEmpty();
    }

    private static Object everyField(Type type) {
        if (type instanceof ParameterizedType generic && generic.getRawType().equals(List.class)) {
            return List.of(everyField(generic.getActualTypeArguments()[0]));
        }
        Fields.Builder fields = Fields.builder();
        if (type instanceof Class<?> model && !model.getSimpleName().equals("Quantity")) {
            for (Field field : model.getDeclaredFields()) {
                JsonProperty property = field.getAnnotation(JsonProperty.class);
                if (property != null) {
                    fields.put(property.value(), everyField(field.getGenericType()));
                }
            }
        }
        return fields.size() == 0 ? Fields.NULL : fields.build();
    }
}
