package io.towtank.core.kubelet;

import io.towtank.core.availability.ledger.CpuLoad;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.engine.Range;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.SelectorIndex;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out what each container of a pod does, once for all replicas. */
final class ContainerPlans {
    private static final int MOST_REMEMBERED = 4096;

    private final Reporter reporter;
    private final List<Behaviour> behaviours;
    private final List<Source> sources;
    private final SelectorIndex<Integer> index;
    private final HpaTargetUsage hpaTargets;
    private final DeclaredLoads loads;
    private final Map<Recipe, List<ContainerPlan>> remembered = new HashMap<>();
    private final BitSet followed = new BitSet();

    /**
     * A behaviour, or the annotations of a pod or of one container.
     *
     * @param named whether it names its container, which it must do to reach an init container
     */
    private record Source(
            ContainerSettings settings,
            Predicate<Container> covers,
            boolean named,
            @Nullable SharedLoad cpuLoad,
            @Nullable SharedLoad memoryLoad) {
        boolean declares(Container container, String resource) {
            return covers.test(container)
                    && (resource.equals(Resources.CPU)
                            ? settings.cpu() != null || cpuLoad != null
                            : settings.memory() != null || memoryLoad != null);
        }
    }

    private record Recipe(
            PodSpec spec, Fields annotations, List<Integer> behaviours, List<HpaTargetUsage.Target> targets) {
        /** Written out, because linking a record's own slows every start. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Recipe that
                    && spec.equals(that.spec)
                    && annotations.equals(that.annotations)
                    && behaviours.equals(that.behaviours)
                    && targets.equals(that.targets);
        }

        @Override
        public int hashCode() {
            return Objects.hash(spec, annotations, behaviours, targets);
        }
    }

    /** The plans of a pod that has no annotations or behaviours. */
    private record Plain(List<ContainerPlan> plans) {}

    ContainerPlans(Reporter reporter, HpaTargetUsage hpaTargets, DeclaredLoads loads) {
        this.reporter = reporter;
        this.behaviours = new ArrayList<>();
        this.sources = new ArrayList<>();
        this.index = new SelectorIndex<>();
        this.hpaTargets = hpaTargets;
        this.loads = loads;
    }

    private ContainerPlans(ContainerPlans original, Reporter reporter) {
        this.reporter = reporter;
        this.behaviours = original.behaviours;
        this.sources = original.sources;
        this.index = original.index;
        this.hpaTargets = original.hpaTargets;
        this.loads = original.loads;
    }

    /** Returns a read-only view that follows these behaviours, and later ones, without marking any as used. */
    ContainerPlans reportingTo(Reporter others) {
        return new ContainerPlans(this, others);
    }

    void add(Behaviour behaviour) {
        index.put(behaviours.size(), behaviour.selector());
        behaviours.add(behaviour);
        sources.add(new Source(
                behaviour.settings(),
                behaviour::covers,
                behaviour.namesContainer(),
                loads.add(behaviour, false),
                loads.add(behaviour, true)));
    }

    List<Behaviour> unusedBehaviours() {
        return IntStream.range(0, behaviours.size())
                .filter(each -> !followed.get(each))
                .mapToObj(behaviours::get)
                .toList();
    }

    /** One for each of the spec's {@code allContainers}. */
    List<ContainerPlan> of(Pod pod) {
        List<Integer> matching = List.of();
        if (!behaviours.isEmpty()) {
            matching = new ArrayList<>(index.matching(pod.labels()));
            matching.removeIf(each -> !behaviours.get(each).covers(pod));
            matching.sort(null);
        }
        Fields annotations = pod.meta().annotations();
        boolean annotated = Annotations.anyIn(annotations);
        List<HpaTargetUsage.Target> targets = hpaTargets.over(pod);
        if (matching.isEmpty() && !annotated && targets.isEmpty()) {
            return pod.spec()
                    .common()
                    .fields()
                    .decoded(Plain.class, spec -> new Plain(compose(PodSpec.of(spec), List.of())))
                    .plans();
        }
        if (remembered.size() >= MOST_REMEMBERED) {
            remembered.clear();
        }
        return remembered.computeIfAbsent(
                new Recipe(
                        pod.spec().common(),
                        annotated ? Annotations.own(annotations) : Fields.EMPTY,
                        matching,
                        targets),
                recipe -> {
                    List<Source> all = sourcesOf(recipe, pod);
                    List<ContainerPlan> plans = HpaTargetUsage.meeting(
                            targets,
                            recipe.spec(),
                            compose(recipe.spec(), all),
                            (container, resource) -> all.stream().anyMatch(each -> each.declares(container, resource)));
                    return withFiles(plans, recipe.spec(), all);
                });
    }

    private static List<ContainerPlan> withFiles(List<ContainerPlan> plans, PodSpec spec, List<Source> sources) {
        List<ContainerPlan> charged = new ArrayList<>(plans);
        for (int i = 0; i < plans.size(); i++) {
            if (plans.get(i).disk().peak() > 0) {
                Container container = spec.allContainers().get(i);
                boolean declared = sources.stream().anyMatch(each -> each.declares(container, Resources.MEMORY));
                charged.set(i, EmptyDirs.withFiles(plans.get(i), container, spec.volumes(), declared));
            }
        }
        return List.copyOf(charged);
    }

    boolean hasCpuLoad() {
        return sources.stream().anyMatch(source -> source.cpuLoad() != null);
    }

    /** A container's own usage, at the last point of its curve, is subtracted from its limit first. */
    List<CpuLoad.Share> cpuShares(Pod pod) {
        List<ContainerPlan> plans = of(pod);
        List<CpuLoad.Share> shares = new ArrayList<>(1);
        for (int i = 0; i < plans.size(); i++) {
            SharedLoad load = plans.get(i).cpuLoad();
            if (load != null) {
                long limit = pod.spec().allContainers().get(i).limits().cpu();
                long own = plans.get(i).cpu().at(Times.FOREVER);
                shares.add(new CpuLoad.Share(load, limit > 0 ? Math.max(0, limit - own) : CpuLoad.Share.UNLIMITED));
            }
        }
        return List.copyOf(shares);
    }

    /** From the weakest to the strongest. */
    private List<Source> sourcesOf(Recipe recipe, Pod pod) {
        List<Source> all = new ArrayList<>();
        for (int each : recipe.behaviours()) {
            all.add(sources.get(each));
            if (recipe.spec().allContainers().stream()
                    .anyMatch(sources.get(each).covers())) {
                followed.set(each);
            }
        }
        Annotations annotations = Annotations.NONE;
        try {
            annotations = recipe.annotations().isEmpty()
                    ? annotations
                    : recipe.annotations()
                            .decoded(Annotations.class, given -> Annotations.read(Input.of(given, "pod " + pod.key())));
        } catch (BadInputException problem) {
            reporter.mistake("bad-annotation", problem.getMessage() + "; its towtank/ annotations are ignored");
        }
        annotations.byContainer().forEach((name, settings) -> {
            Predicate<Container> covers = container -> name.isEmpty() || name.equals(container.name());
            if (recipe.spec().allContainers().stream().noneMatch(covers)) {
                reporter.mistake(
                        "bad-annotation",
                        "pod " + pod.key() + " has no container " + name + ", which an annotation names");
            }
            all.add(new Source(settings, covers, !name.isEmpty(), null, null));
        });

        return all;
    }

    private static List<ContainerPlan> compose(PodSpec spec, List<Source> sources) {
        List<ContainerPlan> plans = new ArrayList<>();
        for (Container container : spec.allContainers()) {
            List<Source> about = new ArrayList<>(sources);
            about.removeIf(source -> !source.covers().test(container));
            List<Source> ofMain = new ArrayList<>(about);
            ofMain.removeIf(source -> !source.named() && container.role() != Container.Role.MAIN);
            // A load applies to the first container that its behaviour selects.
            List<Source> loads = new ArrayList<>(ofMain);
            loads.removeIf(source -> !source.named()
                    && !container.equals(spec.containers().stream()
                            .filter(source.covers())
                            .findFirst()
                            .orElseThrow()));
            Integer exitCode = last(ofMain, source -> source.settings().exitCode());
            SharedLoad cpuLoad = last(loads, Source::cpuLoad);
            SharedLoad memoryLoad = last(loads, Source::memoryLoad);
            Range runFor = last(ofMain, source -> source.settings().runFor());
            Fields fields = container.fields();
            plans.add(new ContainerPlan(
                    runFor,
                    exitCode == null ? 0 : exitCode,
                    last(ofMain, source -> source.settings().readyAfter()),
                    new Probes(
                            Probes.of(fields),
                            last(ofMain, source -> source.settings().unhealthyAfter()),
                            last(ofMain, source -> source.settings().unhealthyFor()),
                            Boolean.TRUE.equals(
                                    last(about, source -> source.settings().readinessOnly()))),
                    LifecycleHook.of(fields, "postStart"),
                    last(about, source -> source.settings().stopAfter()),
                    LifecycleHook.of(fields, "preStop"),
                    new ImagePull(
                            last(about, source -> source.settings().pullTime()),
                            Boolean.TRUE.equals(
                                    last(about, source -> source.settings().pullFails()))),
                    usage(spec, container, about, Resources.CPU, cpuLoad != null),
                    usage(spec, container, about, Resources.MEMORY, memoryLoad != null),
                    cpuLoad,
                    memoryLoad,
                    usage(spec, container, about, Resources.EPHEMERAL_STORAGE, true),
                    UsageCurve.ZERO,
                    Objects.requireNonNullElse(
                            last(ofMain, source -> source.settings().overloadAt()), 0.0)));
        }
        return List.copyOf(plans);
    }

    private static <T> @Nullable T last(List<Source> sources, Function<Source, @Nullable T> field) {
        for (int i = sources.size() - 1; i >= 0; i--) {
            T value = field.apply(sources.get(i));
            if (value != null) {
                return value;
            }
        }
        return null;
    }

    private static UsageCurve usage(
            PodSpec spec, Container container, List<Source> about, String resource, boolean zeroByDefault) {
        for (int i = about.size() - 1; i >= 0; i--) {
            Source source = about.get(i);
            UsageCurve curve = source.settings().usage(resource);
            if (curve != null && source.named()) {
                return curve;
            }
            if (curve != null && container.role() != Container.Role.INIT) {
                return split(curve, spec, container, source.covers(), resource);
            }
        }
        if (zeroByDefault) {
            return UsageCurve.ZERO;
        }
        Fields podRequests = spec.fields().object("resources").object("requests");
        if (!podRequests.has(resource)) {
            return UsageCurve.constant(container.requests().get(resource));
        }
        // The sidecars' part of the pod's request may leave none for an init container.
        return container.role() == Container.Role.INIT
                ? UsageCurve.ZERO
                : split(
                        UsageCurve.constant(Resources.of(podRequests).get(resource)),
                        spec,
                        container,
                        any -> true,
                        resource);
    }

    /** What is said of a whole pod is split among its containers by their requests, or else evenly. */
    private static UsageCurve split(
            UsageCurve whole, PodSpec spec, Container one, Predicate<Container> covers, String resource) {
        List<Container> sharers = new ArrayList<>(spec.allContainers());
        sharers.removeIf(each -> each.role() == Container.Role.INIT || !covers.test(each));
        double[] weights = sharers.stream()
                .mapToDouble(each -> each.requests().get(resource))
                .toArray();
        boolean even = sharers.stream().allMatch(each -> each.requests().get(resource) == 0);
        int place = sharers.indexOf(one);
        double[] sums = new double[weights.length + 1];
        for (int i = 0; i < weights.length; i++) {
            sums[i + 1] = sums[i] + (even ? 1 : weights[i]);
        }
        return whole.part(sums[place] / sums[weights.length], sums[place + 1] / sums[weights.length]);
    }
}
