package io.towtank.core.api.kinds;

import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Release;
import io.towtank.core.api.rules.CustomScale;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kinds that one API server knows: built in, given as an extension, defined, or merely stored. */
public final class KindRegistry implements Kinds {
    private final Map<Kind<?>, Entry> known = new LinkedHashMap<>();
    private final Map<Kind<?>, FieldPath> customReplicas = new HashMap<>();

    /** The known kinds by their preferred {@code apiVersion} and their name, as far as they have been asked for. */
    private final Map<String, Map<String, Entry>> resolved = new HashMap<>();

    private final Reporter reporter;

    /**
     * What is known of one kind.
     *
     * @param versions those that are served, the storage version first
     * @param fixed whether the rules are code, which no definition replaces
     */
    private record Entry(KindRules<?> rules, List<? extends KindRules<?>> versions, boolean fixed) {
        Entry(KindRules<?> rules, boolean fixed) {
            this(rules, List.of(rules), fixed);
        }
    }

    /** Of several extensions for one kind the first counts, and it replaces the stock rules. */
    public KindRegistry(List<Extension> extensions, Reporter reporter) {
        this.reporter = reporter;
        for (Kind<?> kind : Kind.builtIn()) {
            known.put(kind, new Entry(new StockKinds.Stored(kind.unstructured()), true));
        }
        for (KindRules<?> rules : StockKinds.ALL) {
            known.put(rules.kind(), new Entry(rules, true));
        }
        for (KindRules<?> rules : StockKinds.of(Release.among(extensions).orElse(Release.DEFAULT))) {
            known.put(rules.kind(), new Entry(rules, true));
        }
        for (int i = extensions.size() - 1; i >= 0; i--) {
            if (extensions.get(i) instanceof KindRules<?> rules) {
                known.put(rules.kind(), new Entry(rules, true));
            } else if (extensions.get(i) instanceof CustomScale scale) {
                customReplicas.put(scale.kind(), scale.replicas());
            }
        }
    }

    public List<Kind<?>> all() {
        return known.values().stream()
                .<Kind<?>>map(entry -> entry.rules().kind())
                .toList();
    }

    public Kind<?> resolve(String apiVersion, String name) {
        return entry(apiVersion, name).rules().kind();
    }

    private Entry entry(String apiVersion, String name) {
        Entry entry = resolved.getOrDefault(apiVersion, Map.of()).get(name);
        if (entry == null) {
            Kind<?> kind = Kind.namespaced(apiVersion, name);
            entry = entry(kind);
            if (known.containsKey(kind)
                    && apiVersion.equals(entry.rules().kind().apiVersion())) {
                resolved.computeIfAbsent(apiVersion, version -> new HashMap<>()).put(name, entry);
            }
        }
        return entry;
    }

    @Override
    @SuppressWarnings("unchecked") // Rules are registered under their own kind.
    public <T extends ApiObject> KindRules<T> of(Kind<T> kind) {
        return (KindRules<T>) entry(kind).rules();
    }

    @Override
    @SuppressWarnings("unchecked") // The caller applies them to versions of this object.
    public KindRules<ApiObject> of(ApiObject object) {
        Entry entry = entry(object.kind());
        KindRules<?> rules = entry.rules();
        if (!entry.fixed() && object instanceof Unstructured custom) {
            for (KindRules<?> version : entry.versions()) {
                rules = version.apiVersion().equals(custom.body().get("apiVersion")) ? version : rules;
            }
        }
        return (KindRules<ApiObject>) rules;
    }

    @Override
    public List<KindRules<?>> served() {
        return known.values().stream()
                .<KindRules<?>>flatMap(entry -> entry.versions().stream())
                .toList();
    }

    @Override
    public @Nullable Scalable scale(String apiVersion, String kind) {
        Entry entry = entry(apiVersion, kind);
        FieldPath replicas = customReplicas.get(entry.rules().kind());
        if (replicas != null) {
            return new Scalable(
                    entry.rules().kind().unstructured(),
                    replicas,
                    new FieldPath("status.replicas"),
                    new FieldPath("status.selector"));
        }
        for (KindRules<?> version : entry.versions()) {
            if (version.scale() != null) {
                return version.scale();
            }
        }
        return null;
    }

    @Override
    public Kind<?> definedBy(Fields definition) {
        return CustomResources.kind(definition);
    }

    /** Learns the kind of a stored object, and the kind that it defines if it is a CustomResourceDefinition. */
    public void written(ApiObject object, boolean removed) {
        if (!known.containsKey(object.kind())) {
            known.put(object.kind(), entry(object.kind()));
        } else if (object instanceof Unstructured definition && object.kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION)) {
            Kind<Unstructured> kind = CustomResources.kind(definition.spec());
            if (!entry(kind).fixed()) {
                List<CustomResources> versions =
                        removed ? List.of() : CustomResources.served(definition.spec(), reporter);
                // An object of a version that is not served has no schema to go by.
                known.put(kind, new Entry(new StockKinds.Stored(kind), versions, false));
                resolved.clear();
            }
        }
    }

    private Entry entry(Kind<?> kind) {
        Entry entry = known.get(kind);
        return entry != null ? entry : new Entry(new StockKinds.Stored(kind.unstructured()).withStatus(), false);
    }
}
