package io.towtank.core.api.server;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.kinds.CustomSchema;
import io.towtank.core.api.patch.Patches;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.diagnostic.log.DiagnosticLog;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.HelmHooks;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Secrets;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Hands users' documents to the API server, and locates each refusal in its file. */
public final class Kubectl {
    private static final int MOST_NODES = 100_000;
    private static final int PLACES_OF_ONE_WARNING = 3;
    private static final List<String> FIRST =
            List.of("Namespace", "CustomResourceDefinition", "PriorityClass", "RuntimeClass", "StorageClass");

    private final ApiServer server;
    private final Kinds kinds;
    private final LongSupplier clock;
    private final long start;
    private final DiagnosticLog diagnostics;
    private final LastApplied lastApplied;
    private final Map<String, Set<String>> servedKinds = new HashMap<>();
    private final Map<String, Integer> timesWarned = new HashMap<>();

    /** What the schema says of a document is the same in every run that starts from it. */
    private record UnknownFields(List<BadInputException> all) {}

    public Kubectl(ApiServer server, Kinds kinds, LongSupplier clock, DiagnosticLog diagnostics) {
        this.server = server;
        this.kinds = kinds;
        this.clock = clock;
        this.start = clock.getAsLong();
        this.diagnostics = diagnostics;
        this.lastApplied = new LastApplied(server);
    }

    /** Creates the cluster of time 0, in which a name that comes twice is an error. */
    public void load(List<Document> documents) {
        Schema schema = new Schema();
        List<Document> ordered = ordered(documents);
        ordered.removeIf(HelmHooks::isFinished);
        forEach(ordered, document -> {
            ApiObject object = checked(document, schema);
            try {
                create(object, document, lastApplied::putInitial);
            } catch (ApiException refusal) {
                throw server.get(object.key()) != null ? secondOf(object.key(), ordered) : refusal;
            }
        });
    }

    /**
     * Creates or changes the objects. Nothing is written unless all are valid; but a refusal by admission, as by a
     * quota, comes only when those before it have been written.
     */
    public void apply(List<Document> documents) {
        Schema schema = new Schema();
        List<Document> ordered = ordered(documents);
        ordered.replaceAll(document -> document.withContent(Patches.merge(Fields.EMPTY, document.content())));
        forEach(ordered, document -> dryRun(checked(document, schema), document));
        forEach(ordered, document -> {
            ApiObject object = decode(document);
            ApiObject current = server.get(object.key());
            if (current == null) {
                create(object, document, lastApplied::put);
            } else {
                lastApplied.put(server.update(merged(current, document)), content(document));
            }
        });
    }

    /** What others depend on comes first. */
    private static List<Document> ordered(List<Document> documents) {
        List<Document> first = new ArrayList<>(documents.size());
        List<Document> rest = new ArrayList<>(documents.size());
        int nodes = 0;
        for (Document document : documents) {
            String kind = document.kind();
            (FIRST.contains(kind) ? first : rest).add(document);
            if (kind.equals("Node") && ++nodes > MOST_NODES) {
                throw new BadInputException(
                        document.position(), "there are more nodes than the limit of " + MOST_NODES);
            }
        }
        first.addAll(rest);
        return first;
    }

    private static void forEach(List<Document> documents, Consumer<Document> action) {
        for (Document document : documents) {
            try {
                action.accept(document);
            } catch (BadInputException problem) {
                throw document.locate(problem);
            } catch (ApiException refusal) {
                throw new BadInputException(document.locator().locate(refusal.field()), refusal.getMessage());
            }
        }
    }

    private ApiObject checked(Document document, Schema schema) {
        Set<String> served = servedKinds.computeIfAbsent(document.apiVersion(), version -> new HashSet<>());
        if (!served.contains(document.kind())) {
            ServedKinds.check(document);
            served.add(document.kind());
        }
        document.warnings().forEach(text -> diagnostics.mistake("duplicate", text));
        List<BadInputException> unknowns = new ArrayList<>(content(document)
                .decoded(UnknownFields.class, content -> new UnknownFields(List.copyOf(schema.check(content))))
                .all());
        ApiObject object = decode(document);
        unknowns.addAll(CustomSchema.unknownFields(kinds.of(object).schema(), document.content()));
        for (BadInputException unknown : unknowns) {
            // A dump of a newer cluster has the same unknown field in every pod.
            if (timesWarned.merge(unknown.problem(), 1, Integer::sum) <= PLACES_OF_ONE_WARNING) {
                diagnostics.report(Schema.unknownField(document, unknown));
            }
        }
        return object;
    }

    private void dryRun(ApiObject object, Document document) {
        ApiObject current = server.get(object.key());
        ApiObject wanted = current == null ? object : merged(current, document);
        try {
            if (current != null) {
                Unstored.changed(kinds, current, wanted);
            } else {
                Unstored.created(
                        kinds,
                        object,
                        !object.uid().isEmpty() || object.meta().creationTime() != Times.NEVER || hasStatus(document));
            }
        } catch (BadInputException problem) {
            throw ApiException.invalid(object.key(), problem);
        }
    }

    private void create(ApiObject object, Document document, BiConsumer<ApiObject, Fields> applied) {
        if (!(object instanceof Pod) || object.meta().controller() == null) {
            Document.Locator locator = document.locator();
            diagnostics.place(object.key(), () -> locator.locate(""));
        }
        boolean node = object.kind().equals(Kind.NODE);
        long time = node ? TimeZero.nodeCreationTime(start, clock.getAsLong()) : clock.getAsLong();
        ApiObject created = server.create(
                (hasStatus(document) || node) && object.meta().creationTime() == Times.NEVER
                        ? object.withMeta(object.meta().withIdentity(object.uid(), time))
                        : object);
        if (object.uid().isEmpty()) {
            applied.accept(created, content(document));
        }
    }

    private static boolean hasStatus(Document document) {
        return document.content().get("status") instanceof Fields status && !status.isEmpty();
    }

    private ApiObject merged(ApiObject current, Document document) {
        Fields live = current.toFields();
        Fields given = LastApplied.settable(content(document));
        return current.kind().decode(Patches.threeWay(kinds.of(current), live, given, lastApplied.get(current)));
    }

    private ApiObject decode(Document document) {
        return server.kind(document.apiVersion(), document.kind()).decode(content(document));
    }

    /** A Secret that was handed in as an object has not been through the reader. */
    private static Fields content(Document document) {
        return document.kind().equals(Kind.SECRET.name()) ? Secrets.stored(document.content()) : document.content();
    }

    private BadInputException secondOf(Key<?> key, List<Document> documents) {
        String first = documents.stream()
                .filter(each -> each.kind().equals(key.kind().name())
                        && decode(each).key().equals(key))
                .map(each -> "; the first is at " + each.locator().locate("metadata.name"))
                .findFirst()
                .orElse("");
        return new BadInputException(ApiException.alreadyExists(key).getMessage() + first
                        + "; to change an object, apply it in a step or with --apply")
                .under("metadata.name");
    }
}
