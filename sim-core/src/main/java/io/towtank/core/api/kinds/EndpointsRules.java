package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;

final class EndpointsRules extends KindRules<Unstructured> {
    private static final int MAX_SHOWN = 3;

    EndpointsRules() {
        super(StockKinds.builtIn("Endpoints"));
        addMergeKeys("ports");
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.NAME, Column.of("Endpoints", EndpointsRules::readyAddresses), Column.AGE);
    }

    private static String readyAddresses(Column.Row row) {
        List<String> all = new ArrayList<>();
        for (Fields subset : row.objects("subsets[*]")) {
            List<String> ports = subset.objects("ports", port -> ":" + port.get("port"));
            for (String port : ports.isEmpty() ? List.of("") : ports) {
                subset.objects("addresses").forEach(address -> all.add(address.get("ip") + port));
            }
        }
        String shown = Column.joined(all.stream().limit(MAX_SHOWN));
        return all.size() > MAX_SHOWN ? shown + " + " + (all.size() - MAX_SHOWN) + " more..." : shown;
    }
}
