package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.server.clock.ClockGate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Handles each request inside the gate, by the handler for its path and method. */
public final class Router {
    private static final List<String> NOT_MODELLED =
            List.of("log", "exec", "attach", "portforward", "proxy", "ephemeralcontainers");

    private final Storage storage;
    private final ClockGate gate;
    private final Catalog catalog;
    private final Discovery discovery;
    private final Access access;
    private final Reads reads;
    private final Writes writes;
    private final Deletes deletes;
    private final Backlog backlog;
    /** Holds the request in progress, whose warnings collect the diagnostics that it causes. */
    private @Nullable ApiRequest current;

    public Router(Storage storage, WatchCache watchCache, ClockGate gate) {
        this.storage = storage;
        this.gate = gate;
        this.catalog = new Catalog(storage);
        this.discovery = new Discovery(catalog);
        this.reads = new Reads(storage, watchCache);
        this.access = new Access(storage, watchCache);
        this.writes = new Writes(storage, watchCache, access);
        this.deletes = new Deletes(storage, watchCache);
        this.backlog = new Backlog(storage);
        watchCache.subscribe(change -> {
            if (current != null) {
                backlog.add(change);
            }
        });
        DanglingOwners.collect(storage, watchCache, () -> current != null);
        storage.simulation().onDiagnostic(diagnostic -> {
            if (current != null && !diagnostic.isAssumed() && !diagnostic.isProvisional()) {
                current.warnings().add(diagnostic.toString());
            }
        });
    }

    public ApiResponse handle(ApiRequest request) {
        try {
            return gate.pass(() -> {
                if (!request.flag("watch")) {
                    gate.recordRequest(request.userAgent());
                }
                gate.recordActivity();
                current = request;
                try {
                    return route(request);
                } finally {
                    current = null;
                }
            });
        } catch (ApiException error) {
            return ApiResponse.of(error);
        } catch (BadInputException problem) {
            return ApiResponse.of(Statuses.badRequest(String.valueOf(problem.getMessage())));
        } catch (RuntimeException fault) {
            return ApiResponse.of(new ApiException(500, "InternalError", "a fault in the simulator: " + fault));
        }
    }

    /** Whether this server issued that ServiceAccount's token. It may no longer be valid. */
    public boolean hasIssued(String token) {
        return !access.tokens().claimsOf(token).isEmpty();
    }

    /** A token that is valid for as long as that ServiceAccount exists. */
    public String tokenFor(String namespace, String serviceAccount) {
        return gate.pass(() -> access.tokens().lasting(Kind.SERVICE_ACCOUNT.key(namespace, serviceAccount)));
    }

    private ApiResponse route(ApiRequest request) {
        access.authorize(request);
        ApiResponse document = discovery.handle(request.path());
        if (document != null) {
            requireMethod(request, "GET");
            return document;
        }
        RequestPath path = RequestPath.of(request.path());
        if (path.apiVersion().equals(MetricsApi.API_VERSION)) {
            requireMethod(request, "GET");
            return ApiResponse.of(200, new MetricsApi(storage).handle(request, path));
        }
        ApiResponse review = new Reviews(access).handle(request, path);
        if (review != null) {
            return review;
        }
        RequestScope target = target(path);
        if (!request.method().equals("GET")) {
            backlog.requireRoom();
        }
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
            throw Statuses.methodNotAllowed();
        }
        return switch (request.method() + (collection ? " collection" : "")) {
            case "POST collection" -> writes.create(request, target);
            case "PUT" -> writes.update(request, target);
            case "PATCH" -> writes.patch(request, target);
            case "DELETE" -> deletes.delete(request, target);
            case "DELETE collection" -> deletes.deleteCollection(request, target);
            default -> throw Statuses.methodNotAllowed();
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
            throw Statuses.pathNotFound();
        }
        if (NOT_MODELLED.contains(subresource) && resource.group().isEmpty()) {
            // Clients would retry a 501 for many seconds.
            throw Statuses.badRequest(
                    path.plural() + "/" + subresource + " is not modelled: Towtank runs no containers");
        }
        if (!subresource.isEmpty() && !resource.hasSubresource(subresource)) {
            throw Statuses.pathNotFound();
        }
        return new RequestScope(resource, path.namespace(), path.name(), subresource);
    }

    private static void requireMethod(ApiRequest request, String method) {
        if (!request.method().equals(method)) {
            throw Statuses.methodNotAllowed();
        }
    }
}
