package io.towtank.core.kubelet;

import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Container;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Selector;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What containers do, for pods that one cannot annotate. A later behaviour overrides an earlier one, and an annotation
 * overrides both. Values are written as in a scenario, and each method gives a changed copy.
 *
 * <pre>{@code Behaviour.of("app=web").readyAfter("20s").memory("0s=1Gi,2h=3Gi")}</pre>
 */
public final class Behaviour implements Extension {
    private static final Form FORM = Form.EMPTY
            .field("selector", Types.TEXT, "The pods that it is about. The default is all.")
            .field("namespace", Types.TEXT, "Narrows it to the pods of this namespace.")
            .field("image", Types.TEXT, "Narrows it to the containers with this image.")
            .field(
                    "container",
                    Types.TEXT,
                    "Narrows it to the containers of this name, which may be init containers or sidecars.")
            .field("totalCpu", Types.CURVE, "A load over time that the Ready pods share evenly, on top of their `cpu`.")
            .field(
                    "totalMemory",
                    Types.CURVE,
                    "A load over time that the Ready pods share evenly, on top of their `memory`.")
            .and(ContainerSettings.FORM);

    public static final ValueType TYPE = FORM.named("behaviour");

    public static final Section SECTION = new Section(
            "behaviours",
            "What containers do, for pods that one cannot annotate. A later one overrides an earlier one.",
            setup -> TYPE.list(),
            list -> list.elements().stream().map(Behaviour::of).toList());

    private final Fields fields;
    private final Selector selector;
    private final String namespace;
    private final String image;
    private final String container;
    private final ContainerSettings settings;
    private final @Nullable UsageCurve totalCpu;
    private final @Nullable UsageCurve totalMemory;

    private Behaviour(Input input) {
        fields = FORM.check(input).fields();
        Input pods = input.get("selector");
        selector = pods.parsed(() -> Selector.parse(pods.string("")));
        namespace = input.get("namespace").string("");
        image = input.get("image").string("");
        container = input.get("container").string("");
        settings = ContainerSettings.read(input::get);
        totalCpu = ContainerSettings.curve(input.get("totalCpu"), Resources.CPU);
        totalMemory = ContainerSettings.curve(input.get("totalMemory"), Resources.MEMORY);
    }

    /** Reads an entry of a scenario's {@code behaviours}, whose fields have the names of this class's methods. */
    public static Behaviour of(Input input) {
        return new Behaviour(input);
    }

    /** Starts a behaviour for the pods that match a selector such as {@code app=web}. */
    public static Behaviour of(String selector) {
        return new Behaviour(Input.of(Fields.of("selector", selector), "behaviour"));
    }

    /** Narrows it to the pods of one namespace. */
    public Behaviour namespace(String name) {
        return with("namespace", name);
    }

    /** Narrows it to the containers with that image. */
    public Behaviour image(String name) {
        return with("image", name);
    }

    /** Narrows it to the containers of that name, which may be init containers or sidecars. */
    public Behaviour container(String name) {
        return with("container", name);
    }

    /** They exit after this long: {@code 30s}, {@code 20s..40s} or {@code never}. */
    public Behaviour runFor(String time) {
        return with("runFor", time);
    }

    public Behaviour runFor(Duration time) {
        return runFor(Durations.format(time.toNanos()));
    }

    public Behaviour exitCode(int code) {
        return with("exitCode", code);
    }

    /** How long from their start until they answer probes, or {@code never}. Without a probe, until they are Ready. */
    public Behaviour readyAfter(String time) {
        return with("readyAfter", time);
    }

    public Behaviour readyAfter(Duration time) {
        return readyAfter(Durations.format(time.toNanos()));
    }

    /** From this long after each start, they answer no probe. */
    public Behaviour unhealthyAfter(String time) {
        return with("unhealthyAfter", time);
    }

    public Behaviour unhealthyAfter(Duration time) {
        return unhealthyAfter(Durations.format(time.toNanos()));
    }

    /** How long {@link #unhealthyAfter} lasts; by default until they exit. */
    public Behaviour unhealthyFor(String time) {
        return with("unhealthyFor", time);
    }

    public Behaviour unhealthyFor(Duration time) {
        return unhealthyFor(Durations.format(time.toNanos()));
    }

    /** Which probes fail while they do not answer: {@code all}, or {@code readiness} alone. */
    public Behaviour failingProbes(String which) {
        return with("failingProbes", which);
    }

    /** How long they take to exit on SIGTERM, or {@code never}. */
    public Behaviour stopAfter(String time) {
        return with("stopAfter", time);
    }

    public Behaviour stopAfter(Duration time) {
        return stopAfter(Durations.format(time.toNanos()));
    }

    /** How long a pull of their image takes, or takes to fail. */
    public Behaviour pullTime(String time) {
        return with("pullTime", time);
    }

    public Behaviour pullTime(Duration time) {
        return pullTime(Durations.format(time.toNanos()));
    }

    /** Whether a pull of their image {@code fails} or {@code succeeds}. */
    public Behaviour imagePull(String outcome) {
        return with("imagePull", outcome);
    }

    /** What each pod uses: {@code 200m}, or points over its age, {@code 0s=200m,1h=2}. */
    public Behaviour cpu(String usage) {
        return with("cpu", usage);
    }

    /** What each pod uses: {@code 300Mi}, or points over its age, {@code 0s=1Gi,2h=3Gi}. */
    public Behaviour memory(String usage) {
        return with("memory", usage);
    }

    /** The ephemeral storage that each pod fills: {@code 1Gi}, or points over its age, {@code 0s=0,2h=30Gi}. */
    public Behaviour disk(String usage) {
        return with("disk", usage);
    }

    /** They answer no probe while they are asked for more than this multiple of the CPU that they get. */
    public Behaviour overloadAt(double multiple) {
        return with("overloadAt", multiple);
    }

    /** A load that the Ready pods share evenly, on top of their {@link #cpu}. Its points count from when it is added. */
    public Behaviour totalCpu(String load) {
        return with("totalCpu", load);
    }

    public Behaviour totalMemory(String load) {
        return with("totalMemory", load);
    }

    private Behaviour with(String field, Object value) {
        return new Behaviour(Input.of(fields.with(field, value), "behaviour"));
    }

    /** Empty for all. */
    String namespaceOrAll() {
        return namespace;
    }

    Selector selector() {
        return selector;
    }

    /** Whether it says how much of that resource the pod uses. */
    public boolean setsUsage(Pod pod, String resource) {
        boolean memory = resource.equals(Resources.MEMORY);
        return covers(pod)
                && (load(memory) != null
                        || (memory ? settings().memory() : settings().cpu()) != null);
    }

    boolean covers(Pod pod) {
        return (namespace.isEmpty() || namespace.equals(pod.namespace())) && selector.matches(pod.labels());
    }

    boolean covers(Container candidate) {
        return (image.isEmpty() || image.equals(candidate.image()))
                && (container.isEmpty() || container.equals(candidate.name()));
    }

    boolean namesContainer() {
        return !container.isEmpty();
    }

    ContainerSettings settings() {
        return settings;
    }

    @Nullable
    UsageCurve load(boolean memory) {
        return memory ? totalMemory : totalCpu;
    }

    @Override
    public String toString() {
        return fields.toString();
    }
}
