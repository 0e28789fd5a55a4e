package io.towtank.core.cloud;

import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import java.util.List;

/**
 * A kind of machine that the cloud sells.
 *
 * @param labels what each of its nodes has, with the instance type, architecture and operating system
 */
public record InstanceType(
        String name, Resources capacity, Resources allocatable, Labels labels, List<Offering> offerings)
        implements Extension {
    public static final String LABEL = "node.kubernetes.io/instance-type";

    private static final int DEFAULT_PODS = 110;
    private static final Form OFFERING = Form.EMPTY
            .required("zone", Types.SCALAR, "Where it is sold.")
            .field(
                    "capacityType",
                    Types.oneOf(Offering.ON_DEMAND, Offering.SPOT),
                    Offering.ON_DEMAND,
                    "How it is sold.")
            .required("price", Types.NUMBER.with("minimum", 0), "Of one machine for one hour.");
    private static final Form FORM = Form.EMPTY
            .required("name", Types.NAME, "The value of node.kubernetes.io/instance-type.")
            .required(
                    "capacity",
                    Types.QUANTITY.map(),
                    "What each machine has. The default of `pods` is 110, and that of `ephemeral-storage` 100Gi.")
            .field("overhead", Types.QUANTITY.map(), "What pods cannot have of the capacity.")
            .field(
                    "allocatable",
                    Types.QUANTITY.map(),
                    "What pods can have, where it is not the capacity less the overhead.")
            .field("labels", Types.TEXT.map(), "Labels of each node. By default it is amd64 and linux.")
            .required("offerings", OFFERING.list(), "Where and how it is sold.");

    public static final Section SECTION =
            Section.listOf("instanceTypes", "The machines that Karpenter can launch.", FORM, InstanceType::of);

    public InstanceType {
        labels = Labels.of(Fields.builder()
                .put("kubernetes.io/arch", "amd64")
                .put("kubernetes.io/os", "linux")
                .putAll(labels.toFields())
                .put(LABEL, name)
                .build());
        offerings = List.copyOf(offerings);
    }

    /** Reads an entry of a scenario's {@code instanceTypes}. */
    public static InstanceType of(Input input) {
        FORM.check(input);
        for (String field : List.of("capacity", "offerings")) {
            if (!input.has(field)) {
                throw input.error("needs " + field);
            }
        }
        Resources capacity = resources(input.get("capacity"));
        if (!input.get("capacity").has(Resources.PODS)) {
            capacity = capacity.with(Resources.PODS, DEFAULT_PODS);
        }
        if (!input.get("capacity").has(Resources.EPHEMERAL_STORAGE)) {
            Input disk = input.get("allocatable").get(Resources.EPHEMERAL_STORAGE);
            Quantity size = disk.or(Quantity.parse(NodeGroup.DEFAULT_DISK), Input::nonNegativeQuantity);
            capacity = capacity.with(Resources.EPHEMERAL_STORAGE, size.whole());
        }
        Resources allocatable = capacity.minus(resources(input.get("overhead"))).max(Resources.NONE);
        Resources given = resources(input.get("allocatable"));
        for (String resource : input.get("allocatable").entries().keySet()) {
            if (given.get(resource) > capacity.get(resource)) {
                throw input.get("allocatable").get(resource).error("is above the capacity");
            }
            allocatable = allocatable.with(resource, given.get(resource));
        }
        Input labels = input.get("labels");
        return new InstanceType(
                labelValue(input, "name", input.get("name").string()),
                capacity,
                allocatable,
                labels.parsed(() -> Labels.of(labels.fields())),
                input.get("offerings").elements().stream()
                        .map(InstanceType::offering)
                        .toList());
    }

    /** A node with an invalid label could never register. */
    private static String labelValue(Input holder, String field, String value) {
        return holder.parsed(() -> {
            NameRules.labelValue(field, value);
            return value;
        });
    }

    private static Resources resources(Input list) {
        list.entries().values().forEach(Input::nonNegativeQuantity);
        return list.parsed(() -> Resources.of(list.fields()));
    }

    private static Offering offering(Input input) {
        OFFERING.check(input);
        return Offering.of(
                labelValue(input, "zone", input.get("zone").text()),
                input.get("capacityType")
                        .or(
                                Offering.ON_DEMAND,
                                word -> word.oneOf("capacity type", List.of(Offering.ON_DEMAND, Offering.SPOT))),
                NodeGroup.readPrice(input.get("price")));
    }
}
