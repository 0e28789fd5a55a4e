package io.towtank.scenarios.server;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.BadInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes each call through the gate, to the code for its path and method. */
final class Router {
    private static final List<String> NOT_MODELLED =
            List.of("log", "exec", "attach", "portforward", "proxy", "ephemeralcontainers", "resize", "token");

    private final Backend backend;
    private final Turnstile turnstile;
    private final Catalog catalog;
    private final Discovery discovery;
    private final Reads reads;
    private final Writes writes;
    private final Removals removals;
    /** The call that is inside the gate, which is told of the diagnostics that it causes. */
    private @Nullable Call answering;

    Router(Backend backend, Feed feed, Turnstile turnstile) {
        this.backend = backend;
        this.turnstile = turnstile;
        this.catalog = new Catalog(backend.store());
        this.discovery = new Discovery(catalog);
        this.reads = new Reads(backend, feed);
        this.writes = new Writes(backend, feed);
        this.removals = new Removals(backend, feed);
        backend.simulation().onDiagnostic(diagnostic -> {
            if (answering != null && !diagnostic.isAssumed() && !diagnostic.isProvisional()) {
                answering.warnings().add(diagnostic.toString());
            }
        });
    }

    Answer answer(Call call) {
        try {
            return turnstile.pass(() -> {
                turnstile.noteTraffic();
                answering = call;
                try {
                    return route(call);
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

    private static Answer refused(ApiException refusal) {
        return Answer.of(refusal.code(), Statuses.of(refusal));
    }

    private Answer route(Call call) {
        Answer described = discovery.answer(call.path());
        if (described != null) {
            requireMethod(call, "GET");
            return described;
        }
        Address address = Address.of(call.path());
        if (address.apiVersion().equals(MetricsApi.API_VERSION)) {
            requireMethod(call, "GET");
            return Answer.of(200, new MetricsApi(backend).answer(call, address));
        }
        Target target = target(address);
        if (target.subresource().equals("binding") || target.subresource().equals("eviction")) {
            requireMethod(call, "POST");
            return target.subresource().equals("binding") ? writes.bind(call, target) : removals.evict(call, target);
        }
        boolean collection = target.name().isEmpty();
        if (call.method().equals("GET")) {
            return address.watch() || (collection && call.flag("watch"))
                    ? reads.watch(call, target)
                    : collection ? reads.list(call, target) : reads.get(call, target);
        }
        if (address.watch()
                || (target.kind().isNamespaced() && target.namespace().isEmpty())) {
            throw Statuses.notAllowed();
        }
        return switch (call.method() + (collection ? " all" : "")) {
            case "POST all" -> writes.create(call, target);
            case "PUT" -> writes.update(call, target);
            case "PATCH" -> writes.patch(call, target);
            case "DELETE" -> removals.delete(call, target);
            case "DELETE all" -> removals.deleteAll(call, target);
            default -> throw Statuses.notAllowed();
        };
    }

    private Target target(Address address) {
        boolean binding = address.plural().equals("bindings") && address.name().isEmpty();
        Resource resource = catalog.find(address.apiVersion(), binding ? "pods" : address.plural());
        String subresource = binding ? "binding" : address.subresource();
        if (resource == null
                || (resource.kind().isNamespaced()
                        ? address.namespace().isEmpty() && !address.name().isEmpty()
                        : !address.namespace().isEmpty())) {
            throw Statuses.noSuchPath();
        }
        if (NOT_MODELLED.contains(subresource) && resource.group().isEmpty()) {
            // Clients would retry a 501 for many seconds.
            throw Statuses.badRequest(
                    address.plural() + "/" + subresource + " is not modelled: Towtank runs no containers");
        }
        if (!subresource.isEmpty() && !resource.has(subresource)) {
            throw Statuses.noSuchPath();
        }
        return new Target(resource, address.namespace(), address.name(), subresource);
    }

    private static void requireMethod(Call call, String method) {
        if (!call.method().equals(method)) {
            throw Statuses.notAllowed();
        }
    }
}
