package io.towtank.scenarios.server;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.store.Patches;
import io.towtank.core.api.store.Preconditions;
import io.towtank.core.api.store.Unstored;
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

    private final Backend backend;
    private final LastWrites lastWrites;

    Writes(Backend backend, Feed feed) {
        this.backend = backend;
        this.lastWrites = new LastWrites(feed);
    }

    Answer create(Call call, Target target) {
        return write(call, target, null, Intake.identified(Bodies.object(call), target), null);
    }

    Answer update(Call call, Target target) {
        Fields body = Bodies.object(call);
        ApiObject current = backend.requireStored(target.key());
        if (target.subresource().equals("scale")) {
            return scale(call, target, current, body);
        }
        Fields given = Intake.identified(body, target);
        if (target.resource().isCustom()
                && given.object("metadata").string("resourceVersion", "").isEmpty()) {
            throw ApiException.invalid(
                    target.key(),
                    new BadInputException("Invalid value: 0: must be specified for an update")
                            .under("metadata.resourceVersion"));
        }
        return write(call, target, current, given, null);
    }

    Answer patch(Call call, Target target) {
        boolean scaling = target.subresource().equals("scale");
        List<String> types = target.resource().isCustom() && !scaling
                ? List.of(JSON_PATCH, MERGE_PATCH, APPLY)
                : List.of(JSON_PATCH, MERGE_PATCH, STRATEGIC_PATCH, APPLY);
        if (!types.contains(call.contentType())) {
            throw Statuses.unsupportedType(call.contentType(), String.join(", ", types));
        } else if (call.contentType().equals(APPLY) && !scaling) {
            return apply(call, target);
        }
        ApiObject current = backend.requireStored(target.key());
        Fields before = scaling
                ? Scales.of(target.resource(), current)
                : target.resource().shown(current);
        Fields after =
                switch (call.contentType()) {
                    case JSON_PATCH -> Bodies.jsonPatched(before, call);
                    case STRATEGIC_PATCH -> Patches.strategic(before, Bodies.patch(call));
                    default -> Patches.merge(before, Bodies.patch(call));
                };
        return scaling
                ? scale(call, target, current, after)
                : write(call, target, current, Intake.identified(after, target), null);
    }

    Answer bind(Call call, Target target) {
        Fields binding = Bodies.object(call);
        Meta meta = binding.object("metadata", Meta::of);
        String node = binding.object("target").string("name", "");
        if (!target.name().isEmpty() && !target.name().equals(meta.name())) {
            throw Statuses.badRequest("name in URL does not match name in Binding object");
        } else if (node.isEmpty()) {
            throw new ApiException(422, "Invalid", "target.name: Required value");
        }
        Pod pod = (Pod) backend.require(Kind.POD.key(target.namespace(), meta.name()));
        if (!call.isDryRun()) {
            backend.store()
                    .bind(
                            meta.uid().isEmpty() ? pod : pod.withMeta(pod.meta().withIdentity(meta.uid(), Times.NEVER)),
                            node);
        }
        return Answer.of(201, Statuses.success(201, Fields.EMPTY));
    }

    private Answer apply(Call call, Target target) {
        Fields body = Bodies.patch(call);
        if (call.parameter("fieldManager").isEmpty()) {
            throw new ApiException(422, "Invalid", "fieldManager: Required value: is required for apply patch");
        } else if (!body.has("apiVersion") || !body.has("kind")) {
            throw Statuses.badRequest("an applied object must have its apiVersion and kind");
        } else if (!body.object("metadata").list("managedFields").isEmpty()) {
            throw Statuses.badRequest("metadata.managedFields must be nil");
        }
        boolean exists = backend.find(target.key()) != null;
        ApiObject current = exists || !target.subresource().isEmpty() ? backend.requireStored(target.key()) : null;
        Fields applied = Intake.identified(
                body.edit("metadata", metadata -> metadata.withDefault("name", target.name())), target);
        return write(
                call,
                target,
                current,
                applied,
                UnknownFields.dropped(call, target.resource(), Fields.EMPTY, Intake.part(target, applied)));
    }

    private Answer scale(Call call, Target target, ApiObject current, Fields scale) {
        Fields whole = Intake.identified(Scales.into(target.resource(), current, scale), target);
        return write(call, target, current, whole, null);
    }

    /**
     * @param given the object as the client wants it; of an applied one, only the preconditions are read
     * @param applied what a server-side apply asks for, or null for any other write
     */
    private Answer write(
            Call call, Target target, @Nullable ApiObject current, Fields given, @Nullable Fields applied) {
        Resource resource = target.resource();
        Fields before = current == null ? Fields.EMPTY : resource.shown(current);
        Meta meta = given.object("metadata", Meta::of);
        checkPreconditions(target, current, meta);
        Ownership ownership = new Ownership(call, target, before, backend.now());
        if (applied == null) {
            ownership.takeEntriesOf(given);
        }
        ApiObject lastWritten = current == null ? null : lastWrites.of(current);
        if (lastWritten != null) {
            ownership.creditControllers(resource.shown(lastWritten));
        }
        Fields wanted =
                applied == null ? UnknownFields.dropped(call, resource, before, given) : ownership.merged(applied);
        Target named = new Target(resource, target.namespace(), meta.name(), target.subresource());
        ApiObject object = validly(named, () -> rehearsed(target, current, Intake.settable(target, before, wanted)));
        Fields after = resource.shown(object);
        List<Fields> managed = applied == null ? ownership.afterUpdate(after) : ownership.afterApply(applied, after);
        Meta owned = object.meta().withOther(object.meta().other().withUnlessZero("managedFields", managed));
        ApiObject written =
                call.isDryRun() ? object.withMeta(owned) : store(current, object.withMeta(owned), meta.name());
        return new Answer.Body(
                current == null ? 201 : 200,
                () -> target.subresource().equals("scale") ? Scales.of(resource, written) : resource.shown(written));
    }

    private ApiObject store(@Nullable ApiObject current, ApiObject object, String name) {
        lastWrites.requireRoom(current, object);
        // The rehearsal has made up a name where the store must draw one.
        ApiObject written = current == null
                ? backend.store().create(object.withMeta(object.meta().withName(object.namespace(), name)))
                : backend.store().update(object);
        // An update that removes the last finalizer removes the object.
        if (backend.store().get(written.key()) != null) {
            lastWrites.put(written);
        }
        return written;
    }

    /** The object with its defaults, if it is valid. */
    private ApiObject rehearsed(Target target, @Nullable ApiObject current, Fields wanted) {
        Resource resource = target.resource();
        ApiObject object = resource.stored(CustomSchema.checked(resource.schema(), wanted, backend.world()::warn));
        if (object instanceof Unstructured definition && object.kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION)) {
            Definitions.check(definition);
        }
        if (current == null) {
            return Unstored.created(object);
        }
        Intake.checkChange(current, object);
        return Unstored.changed(current, object);
    }

    private void checkPreconditions(Target target, @Nullable ApiObject current, Meta given) {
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
        } else if (backend.find(target.kind().key(target.namespace(), given.name())) != null) {
            throw ApiException.alreadyExists(target.kind().key(target.namespace(), given.name()));
        } else if (!target.namespace().isEmpty()) {
            backend.require(Kind.NAMESPACE.key(target.namespace()));
        }
    }

    private static ApiObject validly(Target target, Supplier<ApiObject> work) {
        try {
            return work.get();
        } catch (BadInputException problem) {
            throw ApiException.invalid(target.key(), problem);
        }
    }
}
