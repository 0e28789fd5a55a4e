package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class EndpointSlices extends KindRules<Unstructured> {
    EndpointSlices() {
        super(Kind.ENDPOINT_SLICE);
        addMergeKeys("ports");
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.text("AddressType", "addressType", ""),
                Column.text("Ports", "ports[*].port", "<unset>"),
                Column.text("Endpoints", "endpoints[*].addresses[*]", "<unset>"),
                Column.AGE);
    }
}
