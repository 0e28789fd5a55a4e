package io.towtank.core.api.rules;

import io.towtank.core.actor.Extension;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the API server knows of one kind. A subclass declares its traits in its constructor, and overrides the rules
 * that it has. Rules depend on the object alone; what depends on the cluster is an {@link AdmissionPlugin}. Validation
 * throws the {@code BadInputException}s of {@link Validation}.
 */
public abstract class KindRules<T extends ApiObject> implements Extension {
    private final Kind<T> kind;
    private final List<String> subresources = new ArrayList<>();
    private final List<String> categories = new ArrayList<>();
    private final List<FieldPath> immutable = new ArrayList<>();
    private final Map<String, List<String>> mergeKeys = new HashMap<>();
    private final Map<String, FieldPath> selectable = new HashMap<>();
    private @Nullable Scalable scale;
    private boolean countedByPlural;
    private boolean podTemplate;

    protected KindRules(Kind<T> kind) {
        this.kind = kind;
    }

    protected final void addSubresources(String... names) {
        subresources.addAll(List.of(names));
    }

    /** Adds the {@code scale} subresource. Without a path to a selector's text, {@code spec.selector} is read. */
    protected final void addScale(String specPath, String statusPath, @Nullable String selectorPath) {
        subresources.add("scale");
        FieldPath selector = selectorPath == null ? null : new FieldPath(selectorPath);
        scale = new Scalable(kind.unstructured(), new FieldPath(specPath), new FieldPath(statusPath), selector);
    }

    /** For a custom kind: its {@code spec.template} is that of its pods. */
    protected final void addPodTemplate() {
        podTemplate = true;
    }

    /** A quota may count the objects as {@code secrets}, and not only as {@code count/secrets}. */
    protected final void addPluralQuota() {
        countedByPlural = true;
    }

    protected final void addCategory(String name) {
        categories.add(name);
    }

    protected final void addImmutable(String... paths) {
        for (String path : paths) {
            immutable.add(new FieldPath(path));
        }
    }

    /** Patches merge the lists of that name by these keys. Without keys, they replace such a field whole. */
    protected final void addMergeKeys(String field, String... keys) {
        mergeKeys.put(field, List.of(keys));
    }

    protected final void addSelectableFields(String... paths) {
        for (String path : paths) {
            selectable.put(path, new FieldPath(path));
        }
    }

    public final Kind<T> kind() {
        return kind;
    }

    public final List<String> subresources() {
        return List.copyOf(subresources);
    }

    public final List<String> categories() {
        return List.copyOf(categories);
    }

    public final @Nullable Scalable scale() {
        return scale;
    }

    public final boolean hasPodTemplate() {
        return podTemplate || WorkloadTemplate.KINDS.contains(kind);
    }

    /** Null unless this kind departs from the common table. */
    public final @Nullable List<String> mergeKeys(String field) {
        return mergeKeys.get(field);
    }

    public final boolean isSelectable(String field) {
        return selectable.containsKey(field);
    }

    /** The version that these rules are for. */
    public String apiVersion() {
        return kind.apiVersion();
    }

    /** A custom resource's structural schema; empty for any other kind. */
    public Fields schema() {
        return Fields.EMPTY;
    }

    /** Must be idempotent: it runs on creation, and again on each update. */
    public T withDefaults(T object) {
        return object;
    }

    /** Adds what the server gives to a new object alone. */
    public T prepareCreate(T object) {
        return object;
    }

    /** Carries over what the server gave to the stored version. */
    public T prepareUpdate(T before, T after) {
        return after;
    }

    public void validateName(String name) {
        NameRules.subdomain("metadata.name", name);
    }

    /** Runs after the defaults, on creation and on each update. */
    public void validate(T object) {}

    /** A snapshot is an object that a cluster has stored already, as one from a dump. */
    public void validateCreate(T object, boolean snapshot) {
        validate(object);
    }

    public void validateUpdate(T before, T after) {
        validate(after);
        for (FieldPath path : immutable) {
            Validation.immutable(fieldsOf(before), fieldsOf(after), path);
        }
    }

    /** Runs on every write to a stored object, even one that {@link #sameContent} exempts from the other rules. */
    public void validateStatusAndMetadata(T before, T after) {}

    /** Whether no more than the status and the metadata differ, as in most writes. */
    public boolean sameContent(T before, T after) {
        return fieldsOf(before).equalsApartFrom("status", fieldsOf(after));
    }

    /** The part whose changes {@code metadata.generation} counts; null if the kind has no generation. */
    public @Nullable Fields generationFields(T object) {
        Fields fields = fieldsOf(object);
        if (kind.group().indexOf('.') >= 0 && !kind.group().endsWith(".k8s.io")) {
            // A custom resource may have fields beside "spec".
            return fields.without("status").without("apiVersion");
        }
        return !kind.group().isEmpty() && fields.has("spec") ? fields.object("spec") : null;
    }

    /** What a field selector compares. */
    public String fieldValue(T object, String field) {
        return Objects.requireNonNull(selectable.get(field)).text(object.toFields(), "");
    }

    /** The columns of {@code kubectl get}. */
    public List<Column> columns() {
        return List.of(Column.NAME, Column.AGE);
    }

    /** Whether objects of this kind can use the resource of that name in a quota. */
    public boolean usesQuota(String resource) {
        return resource.equals("count/" + kind) || (countedByPlural && resource.equals(kind.plural()));
    }

    /** What the object uses at that time, by the names of a quota's {@code hard}. */
    public Map<String, Quantity> quotaUsage(T object, long now) {
        Map<String, Quantity> usage = new TreeMap<>();
        usage.put("count/" + kind, Quantity.parse(1L));
        if (countedByPlural) {
            usage.put(kind.plural(), Quantity.parse(1L));
        }
        return usage;
    }

    /** The last moment at which quotas charge the object. */
    public long chargedUntil(T object) {
        return Long.MAX_VALUE;
    }

    protected boolean inQuotaScope(T object, Requirement scope) {
        return false;
    }

    /** Whether the object is in the quota's namespace and within all its scopes. */
    public final boolean isUnder(Unstructured quota, T object) {
        if (!quota.namespace().equals(object.namespace())) {
            return false;
        }
        for (String scope : quota.spec().strings("scopes")) {
            if (!inQuotaScope(object, new Requirement(scope, Requirement.Operator.EXISTS, List.of()))) {
                return false;
            }
        }
        for (Fields term : quota.spec().object("scopeSelector").objects("matchExpressions")) {
            if (!inQuotaScope(object, Requirement.of(term.with("key", term.string("scopeName", ""))))) {
                return false;
            }
        }
        return true;
    }

    private static Fields fieldsOf(ApiObject object) {
        return object instanceof Unstructured other ? other.body() : object.toFields();
    }
}
