package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.server.clock.ClockGate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes each call through the gate, to the code for its path and method. */
public final class Router {
    private static final List<String> NOT_MODELLED =
            List.of("log", "exec", "attach", "portforward", "proxy", "ephemeralcontainers", "resize", "token");

    private final Storage storage;
    private final ClockGate gate;
    private final Catalog catalog;
    private final Discovery discovery;
    private final Reads reads;
    private final Writes writes;
    private final Deletes deletes;
    /** The call that is inside the gate, which is told of the diagnostics that it causes. */
    private @Nullable ApiRequest answering;

    public Router(Storage storage, WatchCache watchCache, ClockGate gate) {
        this.storage = storage;
        this.gate = gate;
        this.catalog = new Catalog(storage.store());
        this.discovery = new Discovery(catalog);
        this.reads = new Reads(storage, watchCache);
        this.writes = new Writes(storage, watchCache);
        this.deletes = new Deletes(storage, watchCache);
        storage.simulation().onDiagnostic(diagnostic -> {
            if (answering != null && !diagnostic.isAssumed() && !diagnostic.isProvisional()) {
                answering.warnings().add(diagnostic.toString());
            }
        });
    }

    public ApiResponse answer(ApiRequest request) {
        try {
            return gate.pass(() -> {
                gate.noteTraffic();
                answering = request;
                try {
                    return route(request);
                } finally {
                    answering = null;
                }
            });
        } catch (ApiException refusal) {
            return refused(refusal);
        } catch (BadInputException problem) {
            return refused(Statuses.badRequest(String.valueOf(problem.getMessage())));
        } catch (RuntimeException fault) {
            return refused(new ApiException(500, "InternalError", "a fault in the simulator: " + fault));
        }
    }

    private static ApiResponse refused(ApiException refusal) {
        return ApiResponse.of(refusal.code(), Statuses.of(refusal));
    }

    private ApiResponse route(ApiRequest request) {
        ApiResponse described = discovery.answer(request.path());
        if (described != null) {
            requireMethod(request, "GET");
            return described;
        }
        RequestPath path = RequestPath.of(request.path());
        if (path.apiVersion().equals(MetricsApi.API_VERSION)) {
            requireMethod(request, "GET");
            return ApiResponse.of(200, new MetricsApi(storage).answer(request, path));
        }
        RequestScope target = target(path);
        if (target.subresource().equals("binding") || target.subresource().equals("eviction")) {
            requireMethod(request, "POST");
            return target.subresource().equals("binding")
                    ? writes.bind(request, target)
                    : deletes.evict(request, target);
        }
        boolean collection = target.name().isEmpty();
        if (request.method().equals("GET")) {
            return path.watch() || (collection && request.flag("watch"))
                    ? reads.watch(request, target)
                    : collection ? reads.list(request, target) : reads.get(request, target);
        }
        if (path.watch() || (target.kind().isNamespaced() && target.namespace().isEmpty())) {
            throw Statuses.notAllowed();
        }
        return switch (request.method() + (collection ? " all" : "")) {
            case "POST all" -> writes.create(request, target);
            case "PUT" -> writes.update(request, target);
            case "PATCH" -> writes.patch(request, target);
            case "DELETE" -> deletes.delete(request, target);
            case "DELETE all" -> deletes.deleteAll(request, target);
            default -> throw Statuses.notAllowed();
        };
    }

    private RequestScope target(RequestPath path) {
        boolean binding = path.plural().equals("bindings") && path.name().isEmpty();
        Resource resource = catalog.find(path.apiVersion(), binding ? "pods" : path.plural());
        String subresource = binding ? "binding" : path.subresource();
        if (resource == null
                || (resource.kind().isNamespaced()
                        ? path.namespace().isEmpty() && !path.name().isEmpty()
                        : !path.namespace().isEmpty())) {
            throw Statuses.noSuchPath();
        }
        if (NOT_MODELLED.contains(subresource) && resource.group().isEmpty()) {
            // Clients would retry a 501 for many seconds.
            throw Statuses.badRequest(
                    path.plural() + "/" + subresource + " is not modelled: Towtank runs no containers");
        }
        if (!subresource.isEmpty() && !resource.has(subresource)) {
            throw Statuses.noSuchPath();
        }
        return new RequestScope(resource, path.namespace(), path.name(), subresource);
    }

    private static void requireMethod(ApiRequest request, String method) {
        if (!request.method().equals(method)) {
            throw Statuses.notAllowed();
        }
    }
}
