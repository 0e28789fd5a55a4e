package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.server.Preconditions;
import io.towtank.core.api.server.Unstored;
import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Delete, delete collection and evict. */
final class Deletes {
    private static final String CRD_FINALIZER = "customresourcecleanup.apiextensions.k8s.io";
    private static final List<String> IMMORTAL_NAMESPACES = List.of("default", "kube-system", "kube-public");
    private static final long MAX_GRACE_SECONDS = 1L << 31;

    private final Storage storage;
    private final ApiServer store;
    private final WatchCache watchCache;

    /** The CRDs that wait for their custom resources to be deleted, by the kind that they define. */
    private final Map<Kind<?>, Key<Unstructured>> terminatingCrds = new HashMap<>();

    /** With an explicit {@code orphanDependents: false}, a deletion that is not immediate returns 202. */
    private record DeleteOptions(
            Deletion deletion, String resourceVersion, boolean dryRun, boolean orphanDependentsIsFalse) {}

    Deletes(Storage storage, WatchCache watchCache) {
        this.storage = storage;
        this.store = storage.store();
        this.watchCache = watchCache;
        watchCache.subscribe(this::observe);
    }

    ApiResponse delete(ApiRequest request, RequestScope target) {
        if (!target.subresource().isEmpty()) {
            throw Statuses.methodNotAllowed();
        }
        ApiObject stored = storage.requireWritable(target.key());
        DeleteOptions options = options(target, optionFields(request));
        ApiObject object = delete(stored, options);
        Fields details = Fields.of("name", object.name(), "kind", target.kind().plural(), "uid", object.uid())
                .withUnlessZero("group", target.resource().group());
        boolean gone = options.dryRun() ? Unstored.isGone(object) : store.get(object.key()) == null;
        return ApiResponse.of(
                !gone && options.orphanDependentsIsFalse() ? 202 : 200,
                gone && !(object instanceof Pod)
                        ? Statuses.success(200, details)
                        : target.resource().toClient(object));
    }

    ApiResponse deleteCollection(ApiRequest request, RequestScope target) {
        if (target.kind().equals(Kind.NAMESPACE)) {
            throw Statuses.methodNotAllowed();
        }
        DeleteOptions options = options(target, optionFields(request));
        RequestOptions.checkList(request, false);
        OutputFormat format = OutputFormat.of(request, target.resource());
        List<ApiObject> deleted = new ArrayList<>();
        for (ApiObject object : storage.list(target.kind(), Filter.of(request, target))) {
            if (store.get(object.key()) != null) {
                deleted.add(delete(object, options));
            }
        }
        return ApiResponse.of(
                200,
                format.list(deleted, Fields.of("resourceVersion", Long.toString(storage.version())), storage.now()));
    }

    ApiResponse evict(ApiRequest request, RequestScope target) {
        Fields eviction = RequestBodies.object(request);
        if (!eviction.object("metadata").string("name", "").equals(target.name())) {
            throw Statuses.badRequest("name in URL does not match name in Eviction object");
        }
        DeleteOptions options = options(target, eviction.object("deleteOptions"));
        checkPreconditions(storage.require(target.key()), options);
        storage.write(
                request.isDryRun() || options.dryRun(),
                () -> store.evict(Kind.POD.key(target.namespace(), target.name()), options.deletion()));
        return ApiResponse.of(201, Statuses.success(201, Fields.EMPTY));
    }

    private ApiObject delete(ApiObject object, DeleteOptions options) {
        checkPreconditions(object, options);
        if (object.kind().equals(Kind.NAMESPACE) && IMMORTAL_NAMESPACES.contains(object.name())) {
            throw ApiException.forbidden(object.key(), "", "this namespace may not be deleted");
        }
        if (options.dryRun()) {
            return store.dryRun(() -> store.delete(object.key(), options.deletion()));
        }
        if (object instanceof Unstructured definition
                && object.kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION)
                && !object.isTerminating()) {
            deleteCustomResources(definition);
        }
        return store.delete(object.key(), options.deletion());
    }

    /** A finalizer keeps the CRD until the last of its custom resources is gone. */
    private void deleteCustomResources(Unstructured definition) {
        Kind<?> kind = Definitions.kind(definition, store);
        store.list(kind).forEach(object -> store.delete(object.key(), Deletion.DEFAULT));
        if (store.list(kind).isEmpty()) {
            watchCache.endWatches(kind);
        } else {
            store.update(definition.withMeta(definition.meta().withFinalizer(CRD_FINALIZER)));
            terminatingCrds.put(kind, definition.key());
        }
    }

    private void observe(Change change) {
        Kind<?> kind = change.object().kind();
        if (change.removed() && terminatingCrds.containsKey(kind)) {
            // The journal's listeners must not write.
            storage.world().after(0, () -> {
                Key<Unstructured> key = store.list(kind).isEmpty() ? terminatingCrds.remove(kind) : null;
                if (key != null && store.get(key) != null) {
                    store.patch(
                            key,
                            definition -> definition.withMeta(definition.meta().withoutFinalizer(CRD_FINALIZER)));
                    watchCache.endWatches(kind);
                }
            });
        }
    }

    private static void checkPreconditions(ApiObject object, DeleteOptions options) {
        Preconditions.ofDeletion(object, options.deletion().uid(), options.resourceVersion());
    }

    /** The real server reads the query only when there is no body: with a body, even {@code dryRun} is ignored. */
    private static Fields optionFields(ApiRequest request) {
        if (request.body().length > 0) {
            return RequestBodies.object(request);
        }
        Fields preconditions =
                Fields.of("uid", request.parameter("uid"), "resourceVersion", request.parameter("resourceVersion"));
        Fields given =
                Fields.of("preconditions", preconditions, "propagationPolicy", request.parameter("propagationPolicy"));
        if (!request.parameter("gracePeriodSeconds").isEmpty()) {
            given = given.with("gracePeriodSeconds", request.number("gracePeriodSeconds"));
        }
        if (!request.parameter("orphanDependents").isEmpty()) {
            given = given.with("orphanDependents", request.flag("orphanDependents"));
        }
        return request.parameter("dryRun").isEmpty()
                ? given
                : given.with("dryRun", List.of(request.parameter("dryRun")));
    }

    private static DeleteOptions options(RequestScope target, Fields given) {
        Long grace = given.number("gracePeriodSeconds");
        // For backward compatibility, Jobs and ReplicationControllers orphan their pods by default.
        boolean orphans = given.bool(
                "orphanDependents",
                target.kind().equals(Kind.JOB) || target.kind().equals(Kind.REPLICATION_CONTROLLER));
        String policy = given.string("propagationPolicy", "");
        if (given.has("orphanDependents") && !policy.isEmpty()) {
            throw invalid("propagationPolicy: Invalid value: \"" + policy
                    + "\": orphanDependents and deletionPropagation cannot be both set");
        }
        List<String> dryRun = given.strings("dryRun");
        if (!dryRun.stream().allMatch("All"::equals)) {
            throw invalid(
                    "dryRun: Unsupported value: [\"" + String.join("\",\"", dryRun) + "\"]: supported values: \"All\"");
        }
        Deletion.Propagation propagation =
                switch (policy) {
                    case "" -> orphans ? Deletion.Propagation.ORPHAN : Deletion.Propagation.BACKGROUND;
                    case "Background" -> Deletion.Propagation.BACKGROUND;
                    case "Foreground" -> Deletion.Propagation.FOREGROUND;
                    case "Orphan" -> Deletion.Propagation.ORPHAN;
                    default ->
                        throw invalid("propagationPolicy: Unsupported value: \"" + policy
                                + "\": supported values: \"Foreground\", \"Background\", \"Orphan\", \"nil\"");
                };
        if (grace != null && grace > MAX_GRACE_SECONDS) {
            throw Statuses.badRequest("gracePeriodSeconds is above the limit of " + MAX_GRACE_SECONDS);
        }
        Fields preconditions = given.object("preconditions");
        Deletion deletion = Deletion.DEFAULT.withPropagation(propagation).withUid(preconditions.string("uid", ""));
        return new DeleteOptions(
                grace == null ? deletion : deletion.withGraceSeconds(grace),
                preconditions.string("resourceVersion", ""),
                !dryRun.isEmpty(),
                given.has("orphanDependents") && !orphans);
    }

    private static ApiException invalid(String why) {
        return new ApiException(422, "Invalid", "DeleteOptions.meta.k8s.io \"\" is invalid: " + why);
    }
}
