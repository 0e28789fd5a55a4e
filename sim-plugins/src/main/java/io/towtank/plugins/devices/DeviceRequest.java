package io.towtank.plugins.devices;

import io.towtank.core.model.Fields;
import java.util.List;

/**
 * One way to meet a request of a claim: its {@code exactly}, or one of its {@code firstAvailable}.
 *
 * @param request the name of the request
 * @param name that name, or {@code request/choice}
 */
public record DeviceRequest(String request, String name, Fields fields) {
    /** The choices of each request of a claim's spec. */
    public static List<List<DeviceRequest>> in(Fields claimSpec) {
        return claimSpec.object("devices").objects("requests").stream()
                .map(DeviceRequest::choices)
                .toList();
    }

    private static List<DeviceRequest> choices(Fields request) {
        String name = request.string("name", "");
        return request.has("exactly")
                ? List.of(new DeviceRequest(name, name, request.object("exactly")))
                : request.objects("firstAvailable").stream()
                        .map(choice -> new DeviceRequest(name, name + "/" + choice.string("name", ""), choice))
                        .toList();
    }

    public String className() {
        return fields.string("deviceClassName", "");
    }

    public boolean wantsAll() {
        return fields.string("allocationMode", "").equals("All");
    }

    public long count() {
        return fields.number("count", 1);
    }

    public boolean hasAdminAccess() {
        return fields.bool("adminAccess", false);
    }

    /** Whether a constraint or a configuration applies to it. One that lists no request applies to all. */
    boolean isCoveredBy(Fields rule) {
        List<String> listed = rule.strings("requests");
        return listed.isEmpty() || listed.contains(request) || listed.contains(name);
    }
}
