package io.towtank.core.api.server;

import io.towtank.core.actor.Extension;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.admission.Admission;
import io.towtank.core.api.kinds.KindRegistry;
import io.towtank.core.api.kinds.PodResizeRules;
import io.towtank.core.api.references.References;
import io.towtank.core.api.rules.AdmissionPlugin.Operation;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.store.Storage;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.engine.Rng;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The API server's rules for each verb, over its {@link Storage}. */
public final class Server implements ApiServer {
    private final EventLoop loop;
    private final Storage storage;
    private final KindRegistry kinds;
    private final Admission admission;
    private final Evictions evictions;
    /** A namespace is created on first use, unless it has been deleted. */
    private final Set<String> deletedNamespaces = new HashSet<>();

    /** The given uids change those that are drawn, which could else repeat the uids of a dump of a run with this seed. */
    private long uidSalt;

    private boolean dryRun;

    public Server(
            EventLoop loop,
            Storage storage,
            KindRegistry kinds,
            References references,
            List<Extension> extensions,
            Reporter reporter) {
        this.loop = loop;
        this.storage = storage;
        this.kinds = kinds;
        this.admission = new Admission(this, storage, kinds, references, extensions, reporter);
        this.evictions = new Evictions(this, loop);
    }

    public Admission admission() {
        return admission;
    }

    @Override
    public <T extends ApiObject> @Nullable T get(Key<T> key) {
        return storage.get(key);
    }

    @Override
    public <T extends ApiObject> List<T> list(Kind<T> kind) {
        return storage.list(kind);
    }

    @Override
    public <T extends ApiObject> List<T> list(Kind<T> kind, String namespace) {
        return storage.list(kind, namespace);
    }

    @Override
    public List<Kind<?>> kinds() {
        return kinds.all();
    }

    @Override
    public Kind<?> kind(String apiVersion, String name) {
        return kinds.resolve(apiVersion, name);
    }

    @Override
    public <T extends ApiObject> T create(T object) {
        Meta given = object.meta();
        boolean snapshot = !given.uid().isEmpty() || given.creationTime() != Times.NEVER;
        uidSalt += given.uid().hashCode();
        Rng random = loop.current().names();
        Meta meta = given.withName(object.namespace(), nameFor(object, random))
                .withIdentity(
                        given.uid().isEmpty() ? Names.uid(random, uidSalt) : given.uid(),
                        given.creationTime() == Times.NEVER ? loop.now() : given.creationTime());
        ApiObject named = object.withMeta(snapshot || !meta.isTerminating() ? meta : meta.withDeletion(Times.NEVER, 0));
        ApiObject admitted;
        try {
            admitted = admission.create(named, snapshot);
        } catch (BadInputException problem) {
            throw ApiException.invalid(named.key(), problem);
        }
        ensureNamespace(admitted, snapshot);
        // As upstream, a taken name is found only after admission, so the quota has been charged by then.
        if (storage.get(named.key()) != null) {
            throw ApiException.alreadyExists(named.key());
        }
        boolean counted = kinds.of(admitted).generationFields(admitted) != null;
        long generation = snapshot && given.generation() > 0 ? given.generation() : counted ? 1 : 0;
        return like(object, write(null, admitted, generation, false));
    }

    @Override
    public <T extends ApiObject> T update(T object) {
        ApiObject current = require(object.key());
        if (object.meta().version() != 0
                && object.meta().version() != current.meta().version()) {
            throw ApiException.conflict(
                    object.key(),
                    "the object has been modified; please apply your changes to the latest version and try again");
        }
        Preconditions.ofWrite(current, object.uid());
        return like(object, replace(current, object, ""));
    }

    @Override
    public <T extends ApiObject> T patch(Key<T> key, UnaryOperator<T> change) {
        T current = require(key);
        return like(current, replace(current, change.apply(current), ""));
    }

    @Override
    public <T extends ApiObject> T patch(T object, UnaryOperator<T> change) {
        return patch(object, change, "");
    }

    @Override
    public <T extends ApiObject> T patchScale(T object, UnaryOperator<T> change) {
        return patch(object, change, "scale");
    }

    @Override
    public Pod resize(Pod pod, UnaryOperator<Pod> change) {
        return patch(pod, change, PodResizeRules.SUBRESOURCE);
    }

    private <T extends ApiObject> T patch(T object, UnaryOperator<T> change, String subresource) {
        T current = like(object, require(object.key()));
        if (!current.uid().equals(object.uid())) {
            throw ApiException.notFound(object.key());
        }
        return like(object, replace(current, change.apply(current), subresource));
    }

    @Override
    public <T extends ApiObject> T delete(Key<T> key, Deletion options) {
        T current = require(key);
        Preconditions.ofDeletion(current, options.uid(), "");
        admission.intercept(Operation.DELETE, "", null, current);
        return like(current, commit(current, Termination.begin(current, options, loop.now())));
    }

    @Override
    public Pod bind(Pod pod, String nodeName) {
        Pod current = require(pod.key());
        Preconditions.ofWrite(current, pod.uid());
        admission.intercept(Operation.CREATE, "binding", null, current);
        String obstacle = current.isTerminating()
                ? "is being deleted, cannot be assigned to a host"
                : current.isBound()
                        ? "is already assigned to node \"" + current.nodeName() + "\""
                        : current.spec().schedulingGates().isEmpty() ? null : "has non-empty .spec.schedulingGates";
        if (obstacle != null) {
            throw ApiException.conflict(pod.key(), "pod " + pod.name() + " " + obstacle);
        }
        Condition scheduled = Condition.of(Condition.POD_SCHEDULED, true, loop.now());
        return like(pod, commit(current, current.withNodeName(nodeName).withCondition(scheduled)));
    }

    @Override
    public Pod evict(Key<Pod> key, Deletion options) {
        Pod pod = require(key);
        Preconditions.ofDeletion(pod, options.uid(), "");
        admission.intercept(Operation.CREATE, "eviction", null, pod);
        // The marking and the deletion are part of the eviction, and pass no admission of their own.
        ApiObject marked = commit(pod, evictions.allow(pod));
        return like(pod, commit(marked, Termination.begin(marked, options, loop.now())));
    }

    @Override
    public <T extends ApiObject> T dryRun(Supplier<T> call) {
        boolean outer = dryRun;
        dryRun = true;
        try {
            return call.get();
        } finally {
            dryRun = outer;
        }
    }

    @Override
    public boolean isDryRun() {
        return dryRun;
    }

    private ApiObject replace(ApiObject current, ApiObject given, String subresource) {
        if (!given.key().equals(current.key())) {
            throw ApiException.invalid(
                    current.key(), new BadInputException("field is immutable").under("metadata.name"));
        }
        ApiObject object = given.meta().equals(current.meta())
                ? given
                : given.withMeta(withServerFields(given.meta(), current.meta()));
        try {
            return commit(current, object.equals(current) ? current : admission.update(current, object, subresource));
        } catch (BadInputException problem) {
            throw ApiException.invalid(current.key(), problem);
        }
    }

    private ApiObject commit(ApiObject current, ApiObject object) {
        boolean removed = Termination.isOver(object);
        if (!removed && object.equals(current)) {
            return current;
        }
        long generation = current.meta().generation();
        KindRules<ApiObject> rules = kinds.of(object);
        Fields spec = rules.generationFields(object);
        boolean specChanged = (spec != null && !spec.equals(rules.generationFields(current)))
                || object.isTerminating() != current.isTerminating();
        return write(current, object, generation > 0 && specChanged ? generation + 1 : generation, removed);
    }

    private ApiObject write(@Nullable ApiObject before, ApiObject object, long generation, boolean removed) {
        if (dryRun) {
            return object.withMeta(
                    object.meta().withVersion(before == null ? 0 : before.meta().version(), generation));
        }
        if (object instanceof Unstructured budget && object.kind().equals(Kind.POD_DISRUPTION_BUDGET)) {
            evictions.track(budget, removed);
        } else if (removed && object.kind().equals(Kind.NAMESPACE)) {
            deletedNamespaces.add(object.name());
        }
        admission.written(before, object, removed);
        kinds.written(object, removed);
        return storage.write(before, object, generation, removed);
    }

    /** What only the server may set comes from the stored version. */
    private static Meta withServerFields(Meta given, Meta stored) {
        return given.withName(stored.namespace(), stored.name())
                .withIdentity(stored.uid(), stored.creationTime())
                .withVersion(stored.version(), stored.generation())
                .withDeletion(stored.deletionTime(), stored.deletionGraceSeconds());
    }

    private String nameFor(ApiObject object, Rng random) {
        String name = object.name();
        if (name.isEmpty() && !object.meta().generateName().isEmpty()) {
            do {
                name = Names.generate(object.meta().generateName(), random);
            } while (storage.get(object.kind().key(object.namespace(), name)) != null);
        }
        return name;
    }

    private void ensureNamespace(ApiObject object, boolean snapshot) {
        if (object.namespace().isEmpty()) {
            return;
        }
        Unstructured namespace = storage.get(Kind.NAMESPACE.key(object.namespace()));
        if (namespace == null) {
            if (deletedNamespaces.contains(object.namespace())) {
                throw ApiException.notFound(Kind.NAMESPACE.key(object.namespace()));
            }
            create(Unstructured.of(Kind.NAMESPACE, Meta.named("", object.namespace()), Fields.EMPTY));
        } else if (namespace.isTerminating() && !snapshot) {
            String why =
                    "unable to create new content in namespace " + namespace.name() + " because it is being terminated";
            throw ApiException.forbidden(object.key(), "metadata.namespace", why);
        }
    }

    private <T extends ApiObject> T require(Key<T> key) {
        T object = storage.get(key);
        if (object == null) {
            throw ApiException.notFound(key);
        }
        return object;
    }

    @SuppressWarnings("unchecked") // Every version of an object has the same class.
    private static <T extends ApiObject> T like(T model, ApiObject object) {
        return (T) model.kind().cast(object);
    }
}
