package io.towtank.scenarios.server;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Get, list and watch. */
final class Reads {
    private static final int MOST_OPEN_LISTS = 128;

    private final Backend backend;
    private final Feed feed;

    /** The lists that are being read page by page. Objects are immutable, so each is the cluster of one moment. */
    private final Map<String, Snapshot> open = new LinkedHashMap<>();

    private long opened;

    private record Snapshot(String id, Target target, long version, List<ApiObject> objects, long passedBytes) {}

    Reads(Backend backend, Feed feed) {
        this.backend = backend;
        this.feed = feed;
        feed.subscribe(change -> open.values().removeIf(this::isTooOld));
    }

    /** A snapshot holds on to the objects that have been replaced or deleted since it was taken. */
    private boolean isTooOld(Snapshot snapshot) {
        return feed.passedBytes() - snapshot.passedBytes() > Backend.HISTORY_BYTES;
    }

    Answer get(Call call, Target target) {
        Presentation presentation = Presentation.of(call, target.resource());
        ApiObject object = backend.require(target.key());
        long now = backend.now();
        return target.subresource().equals("scale")
                ? Answer.of(200, Scales.of(target.resource(), object))
                : new Answer.Body(200, () -> presentation.one(object, now));
    }

    Answer watch(Call call, Target target) {
        return new Answer.Stream(feed.watch(call, Presentation.of(call, target.resource()), Filter.of(call, target)));
    }

    Answer list(Call call, Target target) {
        Presentation presentation = Presentation.of(call, target.resource());
        long limit = call.number("limit");
        String token = call.parameter("continue");
        if (!token.matches("(\\d+-\\d{1,9})?")) {
            throw Statuses.badRequest("continue key is not valid");
        }
        Snapshot snapshot = token.isEmpty() ? take(call, target) : open.get(token.substring(0, token.indexOf('-')));
        if (snapshot == null) {
            throw new ApiException(
                    410,
                    "Expired",
                    "The provided continue parameter is too old to display a consistent list result. Start a new list without it.");
        }
        int size = snapshot.objects().size();
        int from = token.isEmpty() ? 0 : Integer.parseInt(token.substring(token.indexOf('-') + 1));
        if (from > size || !snapshot.target().equals(target)) {
            throw Statuses.badRequest("continue key is not valid");
        }
        int to = limit == 0 ? size : (int) Math.min(size, from + limit);
        if (to < size) {
            open.remove(snapshot.id());
            open.put(snapshot.id(), snapshot);
            if (open.size() > MOST_OPEN_LISTS) {
                open.remove(open.keySet().iterator().next());
            }
        }
        Fields metadata = Fields.of(
                        "resourceVersion",
                        Long.toString(snapshot.version()),
                        "continue",
                        to < size ? snapshot.id() + "-" + to : null)
                .withUnlessZero("remainingItemCount", size - to);
        long now = backend.now();
        return new Answer.Body(200, () -> presentation.list(snapshot.objects().subList(from, to), metadata, now));
    }

    private Snapshot take(Call call, Target target) {
        long asked = call.number("resourceVersion");
        long version = backend.version();
        if (asked > version) {
            throw Statuses.tooNew(asked, version);
        } else if (asked < version && call.parameter("resourceVersionMatch").equals("Exact")) {
            throw Statuses.tooOld(asked, version);
        }
        return new Snapshot(
                Long.toString(++opened),
                target,
                version,
                backend.list(target.kind(), Filter.of(call, target)),
                feed.passedBytes());
    }
}
