package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class Leases extends KindRules<Unstructured> {
    Leases() {
        super(Kind.LEASE);
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.NAME, Column.text("Holder", "spec.holderIdentity", ""), Column.AGE);
    }
}
