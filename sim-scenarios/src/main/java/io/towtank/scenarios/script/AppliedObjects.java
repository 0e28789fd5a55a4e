package io.towtank.scenarios.script;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.HelmHooks;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.EmbeddedConfigs;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Position;
import io.towtank.core.model.WorkloadTemplate;
import io.towtank.scenarios.steps.TrialJobs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Manifests that are applied together to a running cluster, as {@code kubectl apply} or {@code helm upgrade} does.
 *
 * @param givenNamespaces those that {@link #into} gave to objects that named none
 */
public record AppliedObjects(List<Document> objects, Set<String> givenNamespaces) {
    /** The option that applies one, which is also the place that messages give for its step. */
    public static final String APPLY = "--apply";

    public static final String INTO = "--into";

    static final String STEP = "rollOut";

    public AppliedObjects(List<Document> objects) {
        this(objects, Set.of());
    }

    /** Refuses an empty file, which a template that failed leaves, and a document that is no object of the API. */
    public static AppliedObjects of(List<Document> documents, String name) {
        if (documents.isEmpty()) {
            throw new BadInputException(Position.of(name), "holds no Kubernetes object to apply");
        }
        List<Document> objects = EmbeddedConfigs.without(documents);
        for (Document document : objects) {
            if (ScenarioDocument.is(document) || EmbeddedConfigs.KINDS.contains(document.kind())) {
                throw new BadInputException(
                        document.position(),
                        "a " + document.kind() + " cannot be applied; lay it over the cluster with --with");
            }
            requireIdentity(document.input());
        }
        return new AppliedObjects(objects.stream()
                .filter(document -> !HelmHooks.runsOnlyLater(document))
                .map(document -> HelmHooks.runsToCompletion(document) ? withShortRun(document) : document)
                .toList());
    }

    /** Checked here, so that an error names the field as the user's file has it. */
    private static void requireIdentity(Input object) {
        object.get("apiVersion").string();
        object.get("kind").string();
        Input metadata = object.get("metadata");
        if (!metadata.has("generateName")) {
            metadata.get("name").string();
        }
    }

    /** With that namespace for the objects that name none. An empty one changes nothing. */
    public AppliedObjects into(String namespace) {
        return namespace.isEmpty()
                ? this
                : new AppliedObjects(
                        objects.stream()
                                .map(each -> metadata(each).has("namespace")
                                        ? each
                                        : withMetadata(each, "namespace", namespace))
                                .toList(),
                        union(givenNamespaces, Set.of(namespace)));
    }

    public AppliedObjects and(AppliedObjects other) {
        return new AppliedObjects(
                Stream.concat(objects.stream(), other.objects.stream()).toList(),
                union(givenNamespaces, other.givenNamespaces));
    }

    private static Set<String> union(Set<String> some, Set<String> more) {
        return Stream.concat(some.stream(), more.stream()).collect(Collectors.toUnmodifiableSet());
    }

    /** One Job of each CronJob, suspended or not, as {@code kubectl create job --from} makes it. */
    public AppliedObjects trialJobs() {
        return new AppliedObjects(objects.stream()
                .filter(AppliedObjects::isCronJob)
                .map(AppliedObjects::trial)
                .toList());
    }

    /** The documents of a scenario, with a last step that applies these objects to its cluster, and tries the CronJobs. */
    public List<Document> appliedTo(List<Document> cluster) {
        Map<List<Object>, Set<String>> namespaces = new HashMap<>();
        cluster.stream()
                .filter(each -> !HelmHooks.isFinished(each))
                .forEach(each -> namespaces
                        .computeIfAbsent(identity(each), absent -> new TreeSet<>())
                        .add(namespaceOf(each)));
        requireNoCopies(cluster, namespaces);
        // Left running, the Jobs of a schedule would fill the cluster. An annotation would override a behaviour.
        UnaryOperator<Document> scheduled =
                hasRunTimes(cluster) ? each -> each : each -> isCronJob(each) ? withShortRun(each) : each;
        List<Document> all = new ArrayList<>();
        for (Document object : objects) {
            Set<String> found = namespaces.getOrDefault(identity(object), Set.of());
            requireNamespace(object, found);
            // Helm deletes a hook's last run first.
            boolean ranBefore = HelmHooks.runsToCompletion(object) && found.contains(namespaceOf(object));
            all.add(
                    ranBefore
                            ? withMetadata(object, "name", TrialJobs.suffixed(nameOf(object), "-next"))
                            : scheduled.apply(object));
        }
        all.addAll(trialJobs().objects);
        Splice splice = new Splice(Additions.scenario(Fields.EMPTY, APPLY));
        Fields step = Fields.of("at", Cue.REST, STEP, new AppliedObjects(all).spliced(splice, "spec.steps[0]." + STEP));
        Document layer = Additions.scenario(Fields.of("steps", List.of(step)), APPLY);
        Set<List<Object>> changed =
                objects.stream().map(AppliedObjects::identity).collect(Collectors.toSet());
        List<Document> prepared = cluster.stream()
                .map(scheduled)
                .map(each -> changed.contains(identity(each))
                        ? each.input().parsed(() -> ManagedObjects.withLastApplied(each))
                        : each)
                .toList();
        return Layers.joined(prepared, List.of(splice.document(layer.content())));
    }

    /** The objects, as the list that stands at that path. */
    List<Fields> spliced(Splice splice, String path) {
        for (int i = 0; i < objects.size(); i++) {
            splice.from(path + "[" + i + "]", objects.get(i), "");
        }
        return objects.stream().map(Document::content).toList();
    }

    /** The kind, namespace and name, as in {@code default/deployment/web}. */
    public static String qualified(Document object) {
        boolean global =
                Kind.builtIn().stream().anyMatch(kind -> kind.name().equals(object.kind()) && !kind.isNamespaced());
        return (global ? "" : namespaceOf(object) + "/") + object.kind().toLowerCase(Locale.ROOT) + "/"
                + nameOf(object);
    }

    /** A second copy in {@code default} would hide what the change does to the real one. */
    private static void requireNamespace(Document object, Set<String> namespaces) {
        if (!metadata(object).has("namespace") && !namespaces.isEmpty() && !namespaces.contains("default")) {
            throw new BadInputException(
                    object.position(),
                    "names no namespace, and the cluster has a " + object.kind() + " \"" + nameOf(object) + "\" in "
                            + String.join(" and ", namespaces) + "; say where it goes, as with " + INTO + " "
                            + namespaces.iterator().next());
        }
    }

    /** If the running workload was rendered without its namespace too, the change would only add a second copy. */
    private void requireNoCopies(List<Document> cluster, Map<List<Object>, Set<String>> namespaces) {
        Map<List<Object>, String> created = new HashMap<>();
        for (Document each : objects) {
            String namespace = namespaceOf(each);
            if (givenNamespaces.contains(namespace)
                    && !namespaces.getOrDefault(identity(each), Set.of()).contains(namespace)
                    && WorkloadTemplate.KINDS.stream()
                            .anyMatch(kind -> kind.name().equals(each.kind()))) {
                created.put(identity(each), namespace);
            }
        }
        for (Document running : cluster) {
            if (created.containsKey(identity(running))
                    && !metadata(running).has("namespace")
                    && !HelmHooks.isFinished(running)) {
                throw new BadInputException(
                        running.position(),
                        "this " + running.kind() + " names no namespace and runs in default, so " + INTO + " "
                                + created.get(identity(running)) + " would add a copy and not change it; leave out "
                                + INTO
                                + ", or name its namespace");
            }
        }
    }

    private static boolean isCronJob(Document object) {
        return object.kind().equals(Kind.CRON_JOB.name())
                && object.content().get("spec") instanceof Fields spec
                && spec.get("jobTemplate") instanceof Fields;
    }

    private static boolean hasRunTimes(List<Document> cluster) {
        return ScenarioDocument.find(cluster).stream()
                .flatMap(scenario -> scenario.input().get("spec").get("behaviours").elements().stream())
                .anyMatch(behaviour -> behaviour.has("runFor"));
    }

    private static Document trial(Document cron) {
        Splice splice = new Splice(cron);
        splice.from("spec", cron, "spec.jobTemplate.spec");
        Input spec = cron.input().get("spec").get("jobTemplate").get("spec");
        String namespace = cron.input().get("metadata").get("namespace").string("");
        return splice.document(spec.parsed(() -> TrialJobs.of(namespace, nameOf(cron), spec.fields())));
    }

    /** For a Pod, a Job or a CronJob. */
    private static Document withShortRun(Document runner) {
        Fields content = runner.content();
        return runner.withContent(runner.input().parsed(() -> switch (runner.kind()) {
            case "Pod" -> TrialJobs.podWithShortRun(content);
            case "Job" -> content.edit("spec", TrialJobs::withShortRun);
            default ->
                content.edit(
                        "spec", spec -> spec.edit("jobTemplate", job -> job.edit("spec", TrialJobs::withShortRun)));
        }));
    }

    private static Document withMetadata(Document object, String key, String value) {
        return object.withContent(
                object.content().with("metadata", metadata(object).with(key, value)));
    }

    private static List<Object> identity(Document object) {
        return List.of(Kind.groupOf(object.apiVersion()), object.kind(), nameOf(object));
    }

    private static Fields metadata(Document object) {
        return object.input().get("metadata").fields();
    }

    static String nameOf(Document object) {
        return metadata(object).get("name") instanceof String name ? name : "";
    }

    static String namespaceOf(Document object) {
        return metadata(object).get("namespace") instanceof String name && !name.isEmpty() ? name : "default";
    }
}
