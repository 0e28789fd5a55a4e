package io.towtank.plugins.devices.kinds;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.devices.DeviceRequest;
import java.util.List;

/** Refuses a claim or template that asks for {@code adminAccess} in a namespace that is not labelled for it. */
final class AdminAccess implements AdmissionPlugin {
    private static final String LABEL = "resource.kubernetes.io/admin-access";

    @Override
    public void validate(ApiObject object, Request request) {
        if (!(object instanceof Unstructured given) || !request.isNew()) {
            return;
        }
        if (given.kind().equals(Kind.RESOURCE_CLAIM)) {
            check(given, given.spec(), "spec", request);
        } else if (given.kind().equals(Kind.RESOURCE_CLAIM_TEMPLATE)) {
            check(given, given.spec().object("spec"), "spec.spec", request);
        }
    }

    private static void check(Unstructured object, Fields spec, String path, Request request) {
        Unstructured namespace = request.server().get(Kind.NAMESPACE.key(object.namespace()));
        List<List<DeviceRequest>> requests = DeviceRequest.in(spec);
        for (int i = 0; i < requests.size(); i++) {
            if (requests.get(i).get(0).hasAdminAccess()
                    && (namespace == null || !"true".equals(namespace.labels().get(LABEL)))) {
                throw ApiException.forbidden(
                        object.key(),
                        path + ".devices.requests[" + i + "].exactly.adminAccess",
                        "admin access to devices requires the `" + LABEL + ": true` label on the containing namespace");
            }
        }
    }
}
