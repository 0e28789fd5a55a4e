package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Get, list and watch. */
final class Reads {
    private static final int MAX_SNAPSHOTS = 128;

    private final Storage storage;
    private final WatchCache watchCache;

    /** The paginated lists in progress, least recently used first. Each is consistent, as objects are immutable. */
    private final Map<String, Snapshot> snapshots = new LinkedHashMap<>();

    private long lastSnapshotId;

    private record Snapshot(
            String id, RequestScope target, long version, List<ApiObject> objects, long supersededBytes) {}

    Reads(Storage storage, WatchCache watchCache) {
        this.storage = storage;
        this.watchCache = watchCache;
        watchCache.subscribe(change -> snapshots.values().removeIf(this::isTooOld));
    }

    /** A snapshot holds on to the objects that have been replaced or deleted since it was taken. */
    private boolean isTooOld(Snapshot snapshot) {
        return watchCache.supersededBytes() - snapshot.supersededBytes() > Storage.MAX_HISTORY_BYTES;
    }

    ApiResponse get(ApiRequest request, RequestScope target) {
        OutputFormat format = OutputFormat.of(request, target.resource());
        ApiObject object = storage.require(target.key());
        long now = storage.now();
        return target.subresource().equals("scale")
                ? ApiResponse.of(200, Scales.of(target.resource(), object))
                : new ApiResponse.JsonBody(200, () -> format.object(object, now));
    }

    ApiResponse watch(ApiRequest request, RequestScope target) {
        RequestOptions.checkList(request, true);
        return new ApiResponse.Watch(
                watchCache.watch(request, OutputFormat.of(request, target.resource()), Filter.of(request, target)));
    }

    ApiResponse list(ApiRequest request, RequestScope target) {
        OutputFormat format = OutputFormat.of(request, target.resource());
        RequestOptions.checkList(request, false);
        long limit = request.parameter("limit").matches("-\\d+") ? 0 : request.number("limit");
        String token = request.parameter("continue");
        if (!token.matches("(\\d+-\\d{1,9})?")) {
            throw Statuses.badRequest("invalid continue token: continue key is not valid");
        }
        Snapshot snapshot =
                token.isEmpty() ? takeSnapshot(request, target) : snapshots.get(token.substring(0, token.indexOf('-')));
        if (snapshot == null) {
            throw new ApiException(
                    410,
                    "Expired",
                    "The provided continue parameter is too old to display a consistent list result. Start a new list without it.");
        }
        int size = snapshot.objects().size();
        int from = token.isEmpty() ? 0 : Integer.parseInt(token.substring(token.indexOf('-') + 1));
        if (from > size || !snapshot.target().equals(target)) {
            throw Statuses.badRequest("invalid continue token: continue key is not valid");
        }
        int to = limit == 0 ? size : (int) Math.min(size, from + limit);
        if (to < size) {
            snapshots.remove(snapshot.id());
            snapshots.put(snapshot.id(), snapshot);
            if (snapshots.size() > MAX_SNAPSHOTS) {
                snapshots.remove(snapshots.keySet().iterator().next());
            }
        }
        Fields metadata = Fields.of(
                        "resourceVersion",
                        Long.toString(snapshot.version()),
                        "continue",
                        to < size ? snapshot.id() + "-" + to : null)
                .withUnlessZero("remainingItemCount", size - to);
        long now = storage.now();
        return new ApiResponse.JsonBody(
                200, () -> format.list(snapshot.objects().subList(from, to), metadata, now));
    }

    private Snapshot takeSnapshot(ApiRequest request, RequestScope target) {
        long requested = request.number("resourceVersion");
        long version = storage.version();
        if (requested > version) {
            throw Statuses.tooLargeResourceVersion(requested, version);
        } else if (requested < version
                && request.parameter("resourceVersionMatch").equals("Exact")) {
            throw Statuses.tooOldResourceVersion(requested, version);
        }
        return new Snapshot(
                Long.toString(++lastSnapshotId),
                target,
                version,
                storage.list(target.kind(), Filter.of(request, target)),
                watchCache.supersededBytes());
    }
}
