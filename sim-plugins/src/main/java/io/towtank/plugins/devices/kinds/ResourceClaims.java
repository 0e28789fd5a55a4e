package io.towtank.plugins.devices.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.devices.Claims;
import io.towtank.plugins.devices.DeviceRequest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

final class ResourceClaims extends KindRules<Unstructured> {
    private static final String OF_CLASS = ".deviceclass.resource.k8s.io/devices";
    private static final int MAX_CONSUMERS = 256;

    ResourceClaims() {
        super(Kind.RESOURCE_CLAIM);
        addSubresources("status");
        addImmutable("spec");
        addMergeKeys("reservedFor", "uid");
    }

    @Override
    public Unstructured withDefaults(Unstructured claim) {
        return ClaimSpecs.inCurrentVersion(claim, ClaimSpecs.withDefaults(claim.spec(), ClaimSpecs.isOld(claim)));
    }

    @Override
    public void validate(Unstructured claim) {
        validateCreate(claim, true);
    }

    @Override
    public void validateCreate(Unstructured claim, boolean snapshot) {
        boolean trusted = snapshot || claim.meta().annotations().has(Claims.ENTRY_ANNOTATION);
        Validation.inside(claim.body(), "spec", spec -> ClaimSpecs.validate(spec, trusted));
        Validation.inside(claim.body(), "status", ResourceClaims::validateStatus);
    }

    @Override
    public void validateStatusAndMetadata(Unstructured before, Unstructured after) {
        Validation.inside(after.body(), "status", ResourceClaims::validateStatus);
    }

    private static void validateStatus(Fields status) {
        Validation.inside(status, "allocation", allocation -> {
            Validation.inside(allocation, "nodeSelector", NameRules::nodeSelector);
            Validation.inside(
                    allocation,
                    "devices",
                    devices -> Validation.forEach(devices, "results", result -> {
                        List.of("driver", "pool", "device").forEach(field -> Validation.text(result, field));
                        result.bool("adminAccess", false);
                    }));
        });
        ClaimSpecs.atMost(status, "reservedFor", MAX_CONSUMERS);
        Validation.forEach(
                status,
                "reservedFor",
                consumer -> List.of("resource", "name", "uid").forEach(field -> Validation.text(consumer, field)));
        if (!status.list("reservedFor").isEmpty() && !status.has("allocation")) {
            throw Validation.forbidden("reservedFor", "may not be specified when `allocated` is not set");
        }
    }

    @Override
    public boolean usesQuota(String resource) {
        return super.usesQuota(resource) || resource.endsWith(OF_CLASS);
    }

    /** A request is charged, for each class, the most that any of its choices could take. */
    @Override
    public Map<String, Quantity> quotaUsage(Unstructured claim, long now) {
        Map<String, Quantity> usage = super.quotaUsage(claim, now);
        for (List<DeviceRequest> choices : DeviceRequest.in(claim.spec())) {
            Map<String, Long> most = new TreeMap<>();
            choices.forEach(choice ->
                    most.merge(choice.className(), choice.wantsAll() ? Claims.MAX_DEVICES : choice.count(), Math::max));
            most.forEach((name, count) -> usage.merge(name + OF_CLASS, Quantity.parse(count), Quantity::plus));
        }
        return usage;
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.NAME, Column.of("State", row -> state((Unstructured) row.object())), Column.AGE);
    }

    private static String state(Unstructured claim) {
        String allocated = Claims.consumers(claim).isEmpty() ? "allocated" : "allocated,reserved";
        if (claim.isTerminating()) {
            return Claims.isAllocated(claim) ? "deleted," + allocated : "deleted";
        }
        return Claims.isAllocated(claim) ? allocated : "pending";
    }
}
