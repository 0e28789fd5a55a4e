package io.towtank.plugins.keda;

import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trigger's target for each pod, and the value above which it is active, in thousandths. */
record Thresholds(long targetMillis, long activationMillis) {
    /**
     * Each line has the key of the target, its default or {@code -}, the key of the activation threshold, and the
     * scalers that use them. Of several lines for one scaler, the first whose key is given counts.
     */
    private static final String SCALERS = """
            lagThreshold 10 activationLagThreshold kafka apache-kafka liiklus nats-jetstream stan
            threshold - activationThreshold prometheus loki new-relic dynatrace predictkube sumologic openstack-metric
            threshold - activationThreshold azure-data-explorer azure-log-analytics
            threshold 100 activationThreshold graphite
            thresholdValue - activationThresholdValue influxdb
            queueLength 5 activationQueueLength aws-sqs-queue azure-queue
            queueLength - activationValue rabbitmq
            value - activationValue rabbitmq etcd beanstalkd kubernetes-workload
            subscriptionSize - activationValue gcp-pubsub
            value 10 activationValue gcp-pubsub
            value 100 activationValue gcp-cloudtasks
            targetValue - activationTargetValue metrics-api aws-dynamodb azure-app-insights azure-monitor datadog
            targetValue - activationTargetValue elasticsearch opensearch mssql kubernetes-resource splunk-observability
            targetValue 5 activationTargetValue gcp-stackdriver
            targetValue - activationValue splunk solarwinds
            targetValue 5 activationValue gcp-spanner
            queryValue - activationQueryValue datadog mysql mongodb couchdb arangodb
            targetQueryValue - activationTargetQueryValue postgresql cassandra clickhouse solr
            targetMetricValue - activationTargetMetricValue aws-cloudwatch huawei-cloudeye
            targetQueueSize 10 activationTargetQueueSize activemq
            targetQueueSize 5 activationTargetQueueSize temporal
            targetObjectCount 100 activationTargetObjectCount gcp-storage
            targetPipelinesQueueLength 1 activationTargetPipelinesQueueLength azure-pipelines
            targetWorkflowQueueLength 1 - github-runner
            listLength 5 activationListLength redis redis-cluster redis-sentinel
            lagCount - activationLagCount redis-streams redis-cluster-streams redis-sentinel-streams
            streamLength - activationLagCount redis-streams redis-cluster-streams redis-sentinel-streams
            pendingEntriesCount 5 activationLagCount redis-streams redis-cluster-streams redis-sentinel-streams
            messageCount 5 activationMessageCount azure-servicebus
            blobCount 5 activationBlobCount azure-blob
            objectCount 2 activationObjectCount openstack-swift
            shardCount 2 activationShardCount aws-kinesis-stream aws-dynamodb-streams
            unprocessedEventThreshold 64 activationUnprocessedEventThreshold azure-eventhub
            msgBacklogThreshold 10 activationMsgBacklogThreshold pulsar
            queueDepth 20 activationQueueDepth ibmmq
            depthThreshold 10 activationDepthThreshold nsq
            """;

    private static final List<List<String>> LINES =
            SCALERS.lines().map(line -> List.of(line.split(" ", -1))).toList();

    /** Null for a scaler that is not listed. Throws {@code BadInputException} if the target is missing. */
    static @Nullable Thresholds of(String type, Fields metadata) {
        List<List<String>> lines =
                LINES.stream().filter(line -> line.lastIndexOf(type) > 2).toList();
        if (lines.isEmpty()) {
            return null;
        }
        List<String> line = lines.stream()
                .filter(each -> metadata.has(each.get(0)))
                .findFirst()
                .orElse(lines.get(lines.size() - 1));
        String target = Trigger.setting(metadata, line.get(0));
        if (metadata.has(line.get(0) + "FromEnv")
                || (target.isEmpty() && line.get(1).equals("-"))) {
            throw Validation.required("metadata." + line.get(0), "");
        }
        String activation = Trigger.setting(metadata, line.get(2));
        long targetMillis =
                Quantity.parse(target.isEmpty() ? line.get(1) : target).millis();
        if (targetMillis <= 0) {
            throw Validation.invalid("metadata." + line.get(0), target, "must be positive");
        }
        return new Thresholds(
                targetMillis,
                activation.isEmpty() ? 0 : Quantity.parse(activation).millis());
    }
}
