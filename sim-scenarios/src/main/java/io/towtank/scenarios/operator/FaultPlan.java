package io.towtank.scenarios.operator;

import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.reader.Json;
import io.towtank.scenarios.server.rest.ApiRequest;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides which of an operator's calls meet a fault. It outlives the operator's restarts. */
final class FaultPlan {
    private final List<Scripted> script = new ArrayList<>();
    private List<Fault> random = List.of();
    private double chance;

    private static final class Scripted {
        final Fault fault;
        int callsLeft;

        Scripted(Fault fault, int callsLeft) {
            this.fault = fault;
            this.callsLeft = callsLeft;
        }
    }

    /** Returns whether the fault has been injected yet. */
    BooleanSupplier add(Fault fault, int call) {
        if (call < 1) {
            throw new IllegalArgumentException("calls are counted from 1, but the number is " + call);
        }
        Scripted scripted = new Scripted(fault, call);
        script.add(scripted);
        return () -> !script.contains(scripted);
    }

    void setChance(double value, List<Fault> faults) {
        if (!(value >= 0 && value <= 1)) {
            throw new IllegalArgumentException("a chance must be from 0 to 1, but is " + value);
        }
        chance = value;
        random = faults;
    }

    @Nullable
    Fault at(ApiRequest request, Rng rng) {
        Scripted due = null;
        for (Scripted each : script) {
            if (applies(each.fault, request) && --each.callsLeft <= 0 && due == null) {
                due = each;
            }
        }
        if (due != null) {
            script.remove(due);
            return due.fault;
        }
        if (chance == 0 || rng.nextDouble() >= chance) {
            return null;
        }
        List<Fault> possible =
                random.stream().filter(fault -> applies(fault, request)).toList();
        return possible.isEmpty() ? null : possible.get(rng.nextInt(possible.size()));
    }

    private static boolean applies(Fault fault, ApiRequest request) {
        return switch (fault) {
            case TOO_MANY_REQUESTS, SERVER_ERROR -> true;
            case DROPPED_WATCH, EXPIRED_WATCH, RESTART -> !request.method().equals("GET");
            case CONFLICT -> List.of("PUT", "PATCH").contains(request.method()) && namesVersion(request);
        };
    }

    /** The real server never answers a write without a version with a conflict: it tries again by itself. */
    private static boolean namesVersion(ApiRequest request) {
        String body = new String(request.body(), StandardCharsets.UTF_8);
        return body.startsWith("{")
                ? Json.parse(body, "request").object("metadata").has("resourceVersion")
                : body.contains("\"/metadata/resourceVersion\"");
    }
}
