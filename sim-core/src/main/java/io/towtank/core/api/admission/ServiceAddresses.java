package io.towtank.core.api.admission;

import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Allocates the cluster IP of a new Service. */
final class ServiceAddresses implements AdmissionPlugin {

    /** kubeadm's range for Services, 10.96.0.0/12. */
    private static final int SERVICE_ADDRESSES = 1 << 20;

    private final Set<String> givenAddresses = new HashSet<>();
    private int lastAddress = 10;

    @Override
    public ApiObject mutate(ApiObject object, Request request) {
        return object instanceof Unstructured service && object.kind().equals(Kind.SERVICE)
                ? service.withSpec(withAddress(service.spec()))
                : object;
    }

    private Fields withAddress(Fields spec) {
        if (spec.string("type", "").equals("ExternalName")) {
            return spec;
        }
        String address = spec.string(
                "clusterIP", spec.strings("clusterIPs").stream().findFirst().orElse(""));
        if (address.isEmpty()) {
            do {
                lastAddress = (lastAddress + 1) % SERVICE_ADDRESSES;
                address = "10." + (96 + (lastAddress >> 16)) + "." + ((lastAddress >> 8) & 255) + "."
                        + (lastAddress & 255);
            } while (givenAddresses.contains(address));
        } else {
            givenAddresses.add(address);
        }
        return spec.with("clusterIP", address).withDefault("clusterIPs", List.of(address));
    }
}
