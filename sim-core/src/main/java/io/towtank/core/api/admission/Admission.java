package io.towtank.core.api.admission;

import io.towtank.core.actor.Extension;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.kinds.ObjectRules;
import io.towtank.core.api.kinds.PodResizeRules;
import io.towtank.core.api.references.References;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.rules.AdmissionPlugin.Attempt;
import io.towtank.core.api.rules.AdmissionPlugin.Operation;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.store.Storage;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.reader.Memo;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an object goes through before it is stored: defaults, mutating plugins, validation, validating plugins, quotas. */
public final class Admission {
    private final ApiServer server;
    private final Kinds kinds;
    private final Reporter reporter;
    private final List<AdmissionPlugin> stock;
    private final List<AdmissionPlugin> added = new ArrayList<>();
    private final Webhooks webhooks;
    private final AdmissionPolicies policies;
    private final Injections injections;
    private final QuotaAdmission quotas;

    // A node's defaults depend on its status and its creation time alone, so equal nodes of one moment share a status.
    private Memo<Fields, Fields> nodeStatuses = new Memo<>();
    private long nodeCreationTime;

    public Admission(
            ApiServer server,
            Storage storage,
            Kinds kinds,
            References references,
            List<Extension> extensions,
            Reporter reporter) {
        this.server = server;
        this.kinds = kinds;
        this.reporter = reporter;
        PodClasses classes = new PodClasses(storage, reporter);
        this.webhooks = new Webhooks(storage, reporter);
        this.policies = new AdmissionPolicies(storage, reporter);
        this.injections = new Injections(server, storage, webhooks);
        this.stock = List.of(
                injections,
                new PodAdmission(storage, classes),
                new LimitRanger(storage),
                new ServiceAccounts(references),
                new PodSecurity(storage),
                classes,
                new DefaultStorageClass(),
                new ServiceAddresses(),
                new Unmodelled(storage));
        for (Extension extension : extensions) {
            if (extension instanceof AdmissionPlugin plugin) {
                added.add(plugin);
            }
        }
        this.quotas = new QuotaAdmission(server, storage, kinds);
    }

    /** Adds a plugin after all others, while the simulation runs. */
    public void add(AdmissionPlugin plugin) {
        added.add(plugin);
    }

    public void remove(AdmissionPlugin plugin) {
        added.remove(plugin);
    }

    /** Says which Services answer no call of a webhook, though their EndpointSlices show a ready endpoint. */
    public void setUnreachable(Predicate<Key<?>> services) {
        webhooks.endpoints.unreachable = services;
    }

    /** The cluster of time 0 has been loaded. */
    public void start() {
        webhooks.start();
        policies.start();
        injections.start();
    }

    /** Must be told of each write, before it is stored. Throws {@code ApiException} for a malformed configuration. */
    public void written(@Nullable ApiObject before, ApiObject object, boolean removed) {
        try {
            webhooks.written(before, object, removed);
            policies.written(object, removed);
        } catch (BadInputException problem) {
            throw ApiException.invalid(object.key(), problem);
        }
    }

    public void intercept(Operation operation, String subresource, @Nullable ApiObject before, ApiObject object) {
        Attempt attempt = new Attempt(operation, subresource, before, object);
        policies.intercept(attempt);
        webhooks.intercept(attempt);
        for (int i = 0; i < added.size(); i++) {
            added.get(i).intercept(attempt);
        }
    }

    /** Throws {@code BadInputException} for an invalid object, and {@code ApiException} for a forbidden one. */
    public ApiObject create(ApiObject given, boolean snapshot) {
        KindRules<ApiObject> rules = kinds.of(given);
        AdmissionPlugin.Request request = new AdmissionPlugin.Request(null, snapshot, server, reporter);
        ApiObject object = mutate(stock, withDefaults(rules, given), request);
        ApiObject mutated = mutate(added, object, request);
        // As upstream after a webhook, the stock plugins run again on what another has changed.
        object = rules.prepareCreate(
                mutated.equals(object) ? object : mutate(stock, withDefaults(rules, mutated), request));
        ObjectRules.validateCreate(rules, object, snapshot);
        validate(object, request);
        // A node that registers is a snapshot too.
        if (!snapshot || object instanceof Node) {
            intercept(Operation.CREATE, "", null, object);
        }
        if (!snapshot) {
            quotas.charge(null, object);
        }
        return quotas.withFirstStatus(object);
    }

    /** The subresource is empty or {@code scale}. A write that changes only the status counts as {@code status}. */
    public ApiObject update(ApiObject before, ApiObject given, String subresource) {
        KindRules<ApiObject> rules = kinds.of(given);
        boolean resize = subresource.equals(PodResizeRules.SUBRESOURCE);
        if (!resize && given.meta().equals(before.meta()) && rules.sameContent(before, given)) {
            rules.validateStatusAndMetadata(before, given);
            intercept(Operation.UPDATE, "status", before, given);
            return given;
        }
        AdmissionPlugin.Request request = new AdmissionPlugin.Request(before, false, server, reporter);
        ApiObject object = added.isEmpty()
                ? given
                : mutate(added, rules.sameContent(before, given) ? given : rules.withDefaults(given), request);
        object = resize
                ? PodResizeRules.resized(rules, (Pod) before, (Pod) object)
                : ObjectRules.updated(rules, before, object);
        validate(object, request);
        intercept(Operation.UPDATE, subresource, before, object);
        if (!rules.sameContent(before, object)) {
            quotas.charge(before, object);
        }
        return object;
    }

    private static ApiObject mutate(List<AdmissionPlugin> plugins, ApiObject given, AdmissionPlugin.Request request) {
        ApiObject object = given;
        for (int i = 0; i < plugins.size(); i++) {
            object = plugins.get(i).mutate(object, request);
        }
        return object;
    }

    private void validate(ApiObject object, AdmissionPlugin.Request request) {
        for (int i = 0; i < stock.size(); i++) {
            stock.get(i).validate(object, request);
        }
        for (int i = 0; i < added.size(); i++) {
            added.get(i).validate(object, request);
        }
    }

    private ApiObject withDefaults(KindRules<ApiObject> rules, ApiObject given) {
        if (!(given instanceof Node node)) {
            // PodAdmission defaults a new pod, once for all pods with an equal spec.
            return given instanceof Pod ? given : rules.withDefaults(given);
        }
        if (node.meta().creationTime() != nodeCreationTime) {
            nodeCreationTime = node.meta().creationTime();
            nodeStatuses = new Memo<>();
        }
        Fields known = nodeStatuses.get(node.status());
        Node defaulted = (Node) rules.withDefaults(known == null ? node : node.withStatus(known));
        if (known == null) {
            nodeStatuses.put(node.status(), defaulted.status());
        }
        return defaulted;
    }
}
