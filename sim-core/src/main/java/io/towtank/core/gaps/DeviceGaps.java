package io.towtank.core.gaps;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.cloud.DeviceDrivers;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.FieldTrees;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodClaim;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.List;

/** What the input lacks for devices to be allocated, and the parts of Dynamic Resource Allocation that are off. */
final class DeviceGaps {
    static final Gap INVENTORY = new Gap(
            "device-inventory", "A pod has `resourceClaims`, and the input shows no DeviceClass, or no devices.");
    static final Gap MISSING_CLAIM =
            new Gap("missing-claim", "A dump lacks the ResourceClaim of a running pod, or its template.");
    static final Gap FEATURE = new Gap(
            "device-feature",
            "Device taints, partitions, shared capacity, binding conditions, `distinctAttribute` or `extendedResourceName` are in use.");
    static final Gap UNALLOCATED = Gap.hindrance(
            "unallocated-claim", "A pod that names its node starts while its ResourceClaim is not allocated.");

    private static final List<String> SLICE_FEATURES = List.of("sharedCounters", "perDeviceNodeSelection");
    private static final List<String> DEVICE_FEATURES =
            List.of("taints", "consumesCounters", "allowMultipleAllocations", "bindingConditions", "bindsToNode");

    private final ApiServer server;
    private final ActorContext reporter;
    private boolean hasClasses;
    private boolean hasSlices;
    private boolean hasClaimants;

    DeviceGaps(ApiServer server, ActorContext reporter) {
        this.server = server;
        this.reporter = reporter;
        hasSlices = !server.list(Kind.RESOURCE_SLICE).isEmpty();
    }

    void inResource(Unstructured object) {
        Kind<?> kind = object.kind();
        if (kind.equals(Kind.DEVICE_CLASS)) {
            hasClasses = true;
            if (object.spec().has("extendedResourceName")) {
                reporter.report(FEATURE.about(
                                object.key(), "extendedResourceName is not modelled, so its devices serve only claims")
                        .affectingAll());
            }
        } else if (kind.equals(Kind.RESOURCE_SLICE)) {
            hasSlices = true;
            inFields(object, object.spec(), SLICE_FEATURES);
            object.spec().objects("devices").forEach(device -> inFields(object, device, DEVICE_FEATURES));
        } else if (kind.equals(Kind.RESOURCE_CLAIM) || kind.equals(Kind.RESOURCE_CLAIM_TEMPLATE)) {
            for (String field : List.of("capacity", "distinctAttribute")) {
                if (FieldTrees.hasAny(object.spec(), List.of(field))) {
                    reportFeature(object, field);
                }
            }
        } else if (kind.name().equals("DeviceTaintRule")) {
            reportFeature(object, "a device's taint");
        }
    }

    private void inFields(Unstructured object, Fields fields, List<String> features) {
        for (String field : features) {
            Object value = fields.get(field);
            if (value != null && !value.equals(false) && !value.equals(List.of())) {
                reportFeature(object, field);
            }
        }
    }

    private void reportFeature(Unstructured object, String feature) {
        reporter.report(
                FEATURE.about(object.key(), feature + " is not modelled, so devices are allocated without regard to it")
                        .affectingAll()
                        .unless(() -> !hasClaimants));
    }

    void inTemplate(WorkloadTemplate template) {
        if (template.spec().list("resourceClaims").isEmpty()) {
            return;
        }
        hasClaimants = true;
        reporter.report(INVENTORY
                .about(
                        template.workload().key(),
                        "its resourceClaims cannot be allocated, as the input shows no DeviceClass or no ResourceSlice;"
                                + " add the output of `kubectl get deviceclasses,resourceslices,resourceclaims,resourceclaimtemplates -A -o yaml`,"
                                + " or give a node group `devices`")
                .unless(() -> hasClasses
                        && (hasSlices || reporter.service(DeviceDrivers.class).areDeclared())));
    }

    /** Looks at a pod that comes with a node, so that no scheduler of this run has seen to its claims. */
    void inBoundPod(Pod pod) {
        boolean hasRun = pod.phase() != Phase.PENDING;
        for (PodClaim entry : pod.isFinished() ? List.<PodClaim>of() : PodClaim.of(pod)) {
            Unstructured claim = entry.claim() == null ? null : server.get(entry.claim());
            boolean lacksDevices = claim == null
                    ? entry.isPending() || entry.claim() != null
                    : !claim.status().has("allocation");
            if (lacksDevices && !hasRun) {
                reporter.report(UNALLOCATED.about(
                        pod.key(),
                        "it starts although its claim " + entry.name()
                                + " has no devices; a real kubelet would not start it"));
            } else if (!hasSlices) {
                // Without devices, the gap about the inventory says it all.
                return;
            } else if (lacksDevices) {
                reporter.report(MISSING_CLAIM
                        .about(
                                pod.key(),
                                "the input lacks its allocated ResourceClaim, so the devices that it holds count as free")
                        .affectingAll());
            } else if (entry.template() != null && server.get(entry.template()) == null) {
                reporter.report(MISSING_CLAIM.about(
                        pod.key(),
                        "the input lacks its ResourceClaimTemplate "
                                + entry.template().name() + ", so a replacement gets no claim"));
            }
        }
    }
}
