package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.kinds.PodResizeRules;
import io.towtank.core.api.patch.ManagedFields;
import io.towtank.core.api.patch.Patches;
import io.towtank.core.api.server.Preconditions;
import io.towtank.core.api.server.Unstored;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Create, update, patch, apply and bind. */
final class Writes {
    private static final String JSON_PATCH = "application/json-patch+json";
    private static final String MERGE_PATCH = "application/merge-patch+json";
    private static final String STRATEGIC_PATCH = "application/strategic-merge-patch+json";
    private static final String APPLY = "application/apply-patch+yaml";

    private final Storage storage;
    private final LastClientWrites lastClientWrites;
    private final Access access;

    Writes(Storage storage, WatchCache watchCache, Access access) {
        this.access = access;
        this.storage = storage;
        this.lastClientWrites = new LastClientWrites(watchCache);
    }

    ApiResponse create(ApiRequest request, RequestScope target) {
        RequestOptions.checkWrite(request, false);
        return write(
                request, target, null, WriteStrategy.withPathIdentity(RequestBodies.object(request), target), null);
    }

    ApiResponse update(ApiRequest request, RequestScope target) {
        RequestOptions.checkWrite(request, false);
        Fields body = RequestBodies.object(request);
        ApiObject current = storage.requireWritable(target.key());
        if (target.subresource().equals("scale")) {
            return scale(request, target, current, body);
        }
        Fields given = WriteStrategy.withPathIdentity(body, target);
        if (target.resource().isCustom()
                && given.object("metadata").string("resourceVersion", "").isEmpty()) {
            throw ApiException.invalid(
                    target.key(),
                    new BadInputException("Invalid value: 0: must be specified for an update")
                            .under("metadata.resourceVersion"));
        }
        return write(request, target, current, given, null);
    }

    ApiResponse patch(ApiRequest request, RequestScope target) {
        RequestOptions.checkWrite(request, request.contentType().equals(APPLY));
        boolean scaling = target.subresource().equals("scale");
        List<String> types = target.resource().isCustom() && !scaling
                ? List.of(JSON_PATCH, MERGE_PATCH, APPLY)
                : List.of(JSON_PATCH, MERGE_PATCH, STRATEGIC_PATCH, APPLY);
        if (!types.contains(request.contentType())) {
            throw Statuses.unsupportedMediaType(request.contentType(), String.join(", ", types));
        } else if (request.contentType().equals(APPLY) && !scaling) {
            return apply(request, target);
        }
        ApiObject current = storage.requireWritable(target.key());
        Fields before = scaling
                ? Scales.of(target.resource(), current)
                : target.resource().toClient(current);
        Fields after =
                switch (request.contentType()) {
                    case JSON_PATCH -> RequestBodies.applyJsonPatch(before, request);
                    case STRATEGIC_PATCH ->
                        Patches.strategic(target.resource().rules(), before, RequestBodies.anyObject(request));
                    default -> Patches.merge(before, RequestBodies.anyObject(request));
                };
        return scaling
                ? scale(request, target, current, after)
                : write(request, target, current, WriteStrategy.withPathIdentity(after, target), null);
    }

    ApiResponse bind(ApiRequest request, RequestScope target) {
        Fields binding = RequestBodies.object(request);
        Meta meta = binding.object("metadata", Meta::of);
        String node = binding.object("target").string("name", "");
        if (!target.name().isEmpty() && !target.name().equals(meta.name())) {
            throw Statuses.badRequest("name in URL does not match name in Binding object");
        }
        // The real server returns these two as bare errors, and so with 500.
        String kind = binding.object("target").string("kind", "");
        if (!kind.isEmpty() && !kind.equals("Node")) {
            throw new ApiException(
                    500,
                    "",
                    "target.kind: Unsupported value: \"" + kind + "\": supported values: \"Node\", \"<empty>\"");
        } else if (node.isEmpty()) {
            throw new ApiException(500, "", "target.name: Required value");
        }
        Pod pod = (Pod) storage.require(Kind.POD.key(target.namespace(), meta.name()));
        Pod meant = meta.uid().isEmpty() ? pod : pod.withMeta(pod.meta().withIdentity(meta.uid(), Times.NEVER));
        storage.write(request.isDryRun(), () -> storage.store().bind(meant, node));
        return ApiResponse.of(201, Statuses.success(201, Fields.EMPTY));
    }

    private ApiResponse apply(ApiRequest request, RequestScope target) {
        Fields body = RequestBodies.anyObject(request);
        if (!body.has("apiVersion") || !body.has("kind")) {
            throw Statuses.badRequest("an applied object must have its apiVersion and kind");
        } else if (!body.object("metadata").list("managedFields").isEmpty()) {
            throw Statuses.badRequest("metadata.managedFields must be nil");
        }
        boolean exists = storage.find(target.key()) != null;
        ApiObject current = exists || !target.subresource().isEmpty() ? storage.requireWritable(target.key()) : null;
        if (current == null && body.object("metadata").string("name", "").isEmpty()) {
            throw Statuses.badRequest("the name of the object (" + target.name()
                    + " based on URL) was undeterminable: name must be provided");
        }
        Fields applied = WriteStrategy.withPathIdentity(
                body.edit("metadata", metadata -> metadata.withDefault("name", target.name())), target);
        UnknownFields.refuseInApply(target.resource(), Patches.merge(Fields.EMPTY, body));
        return write(request, target, current, applied, WriteStrategy.withoutResetFields(target, applied));
    }

    private ApiResponse scale(ApiRequest request, RequestScope target, ApiObject current, Fields scale) {
        Fields whole = WriteStrategy.withPathIdentity(Scales.applyTo(target.resource(), current, scale), target);
        return write(request, target, current, whole, null);
    }

    /**
     * @param given the object as the client wants it; of an applied one, only the preconditions are read
     * @param applied the configuration of a server-side apply, or null for any other write
     */
    private ApiResponse write(
            ApiRequest request,
            RequestScope target,
            @Nullable ApiObject current,
            Fields given,
            @Nullable Fields applied) {
        Resource resource = target.resource();
        Fields before = current == null ? Fields.EMPTY : resource.toClient(current);
        Meta meta = given.object("metadata", Meta::of);
        checkPreconditions(target, current, meta);
        ManagedFields.Writer writer = new ManagedFields.Writer(
                request.manager(), resource.apiVersion(), target.subresource(), request.flag("force"));
        ManagedFields ownership = new ManagedFields(resource.rules(), writer, before, storage.now());
        if (applied == null) {
            ownership.takeEntriesOf(given);
        }
        ApiObject lastWritten = current == null ? null : lastClientWrites.ifChangedSince(current);
        if (lastWritten != null) {
            ownership.creditControllers(resource.toClient(lastWritten));
        }
        Fields wanted =
                applied == null ? UnknownFields.prune(request, resource, before, given) : ownership.merged(applied);
        RequestScope namedTarget = new RequestScope(resource, target.namespace(), meta.name(), target.subresource());
        ApiObject object =
                orInvalid(namedTarget, () -> validated(target, current, WriteStrategy.prepare(target, before, wanted)));
        access.authorizeWrite(request, current, object);
        Fields after = resource.toClient(object);
        List<Fields> managed = applied == null ? ownership.afterUpdate(after) : ownership.afterApply(applied, after);
        Meta withManagedFields =
                object.meta().withOther(object.meta().other().withUnlessZero("managedFields", managed));
        ApiObject written = storage.write(
                request.isDryRun(), () -> store(target, current, object.withMeta(withManagedFields), meta.name()));
        return new ApiResponse.JsonBody(
                current == null ? 201 : 200,
                () -> target.subresource().equals("scale") ? Scales.of(resource, written) : resource.toClient(written));
    }

    private ApiObject store(RequestScope target, @Nullable ApiObject current, ApiObject object, String name) {
        lastClientWrites.checkQuota(current, object);
        // Validation filled in a placeholder for generateName, but the store must generate the real name.
        ApiObject written = current == null
                ? storage.store().create(object.withMeta(object.meta().withName(object.namespace(), name)))
                : switch (target.subresource()) {
                    case "scale" -> storage.store().patchScale(current, old -> object);
                    case PodResizeRules.SUBRESOURCE -> storage.store().resize((Pod) current, old -> (Pod) object);
                    default -> storage.store().update(object);
                };
        // An update that removes the last finalizer removes the object.
        if (!storage.store().isDryRun() && storage.store().get(written.key()) != null) {
            lastClientWrites.put(written);
        }
        return written;
    }

    /** Defaults and validates the object without storing it. */
    private ApiObject validated(RequestScope target, @Nullable ApiObject current, Fields wanted) {
        ApiObject object = target.resource().fromClient(wanted);
        if (object instanceof Unstructured definition && object.kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION)) {
            Definitions.check(definition);
        }
        if (current instanceof Pod pod && target.subresource().equals(PodResizeRules.SUBRESOURCE)) {
            return PodResizeRules.resized(storage.kinds().of(current), pod, (Pod) object);
        }
        return current == null
                ? Unstored.created(storage.kinds(), object, false)
                : Unstored.changed(storage.kinds(), current, object);
    }

    private void checkPreconditions(RequestScope target, @Nullable ApiObject current, Meta given) {
        if (current != null
                && given.version() != 0
                && given.version() != current.meta().version()) {
            throw ApiException.conflict(
                    current.key(),
                    "the object has been modified; please apply your changes to the latest version and try again");
        } else if (current != null) {
            Preconditions.ofWrite(current, given.uid());
        } else if (target.name().isEmpty() && given.version() != 0) {
            throw Statuses.badRequest("resourceVersion should not be set on objects to be created");
        } else if (!target.name().isEmpty() && !given.uid().isEmpty()) {
            throw ApiException.conflict(
                    target.key(),
                    "uid mismatch: the provided object specified UID " + given.uid()
                            + ", and no existing object was found");
        } else if (storage.events().get(target.kind().key(target.namespace(), given.name())) != null) {
            throw ApiException.alreadyExists(target.kind().key(target.namespace(), given.name()));
        } else if (!target.namespace().isEmpty()) {
            storage.require(Kind.NAMESPACE.key(target.namespace()));
        }
    }

    private static ApiObject orInvalid(RequestScope target, Supplier<ApiObject> work) {
        try {
            return work.get();
        } catch (BadInputException problem) {
            throw ApiException.invalid(target.key(), problem);
        }
    }
}
