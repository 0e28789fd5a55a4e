package io.towtank.scenarios.report;

import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Unstructured;
import io.towtank.core.text.Words;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.bearing.Topic;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Table;
import io.towtank.scenarios.targets.Names;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The chain of causes behind the state of a pod, a node or a failed check, as the journal has it. For a workload or a
 * Service, it tells how many pods serve, and has a chain for each of the {@link #causes()} that keep others from it.
 *
 * <pre>{@code System.out.println(Why.of(simulation, "pod/web-0"));}</pre>
 */
public final class Why {
    static final String CUT_SHORT = "The journal no longer holds what came before; raise its limit (--journal-limit).";

    private static final int FIRST_LINES = 5;
    private static final int LAST_LINES = 18;

    /**
     * One thing that happened.
     *
     * @param entry the id of its journal entry
     * @param actor who did it, as in {@code kubelet/pool-1}
     * @param about the object that it happened to
     * @param text what happened, in words that follow the object's name
     */
    public record Line(long entry, Duration at, String actor, Key<?> about, String text) {

        @Override
        public String toString() {
            return Timeline.clock(at.toNanos()) + " " + actor + " " + subject(about) + " " + text;
        }
    }

    private final String heading;
    private final List<Line> own;
    private final boolean cutShort;

    private final List<Why> causes;
    private final List<ListedGap> gaps;

    private Why(Simulation simulation, Explanation explanation, List<Explanation> causes, List<Diagnostic> gaps) {
        this.causes = causes.stream()
                .map(cause -> new Why(simulation, cause, List.of(), gaps))
                .toList();
        this.gaps = gaps.stream().map(gap -> ListedGap.of(gap, true)).toList();
        long start = simulation.world().startTime();
        this.heading = explanation.heading();
        this.own = explanation.lines().stream()
                .map(link ->
                        new Line(link.entry, Duration.ofNanos(link.time - start), link.actor, link.about, link.text))
                .toList();
        this.cutShort = explanation.isCutShort();
    }

    /**
     * Explains {@code pod/NAME}, {@code pod/NAMESPACE/NAME}, {@code node/NAME}, or an object of another kind.
     *
     * @throws BadInputException if the run knows of no such object
     */
    public static Why of(Simulation simulation, String target) {
        return of(simulation, Keys.parse(target, simulation.server().kinds()));
    }

    /**
     * Explains the object that has that name, or that had it last.
     *
     * @throws BadInputException if the run knows of no such object
     */
    public static Why of(Simulation simulation, Key<?> key) {
        Explainer explainer = new Explainer(simulation);
        if (!explainer.objects().contains(key) && simulation.server().get(key) == null) {
            throw unknown(simulation, explainer, key);
        }
        DesiredPods desired =
                simulation.server().get(key) instanceof Unstructured object ? DesiredPods.of(simulation, object) : null;
        List<Diagnostic> gaps = new Bearing(simulation).on(Topic.of(key));
        if (desired == null) {
            return new Why(simulation, explainer.of(key, Explainer.NOW), List.of(), gaps);
        }
        Shortfall shortfall = new Shortfall(simulation, explainer, desired);
        return new Why(simulation, shortfall.summary(), shortfall.causes(), gaps);
    }

    /** Explains what a check found when it was decided. It has no lines if nothing ever affected the check. */
    public static Why of(Result result, Verdict verdict) {
        return new Why(result.simulation(), new Explainer(result.simulation()).of(verdict), List.of(), verdict.gaps());
    }

    private static BadInputException unknown(Simulation simulation, Explainer explainer, Key<?> key) {
        Set<Key<?>> known = new LinkedHashSet<>(explainer.objects());
        simulation.server().list(key.kind()).forEach(object -> known.add(object.key()));
        known.removeIf(other -> !other.kind().equals(key.kind()));
        String nearest =
                Words.nearest(key.toString(), known.stream().map(Key::toString).toList());
        String hint = known.stream()
                .filter(other -> other.name().equals(key.name()))
                .findFirst()
                .or(() -> known.stream()
                        .filter(other -> other.name().startsWith(key.name()))
                        .findFirst())
                .map(Key::toString)
                .orElse(nearest);
        return new BadInputException("the run with the seed " + simulation.seed() + " has no " + Names.of(key.kind())
                + " " + key
                + (simulation.journal().entry(1) == null ? ", as far back as the journal's limit reaches" : "")
                + (hint == null ? "" : "; did you mean \"" + hint + "\"?"));
    }

    /** The state that is explained, as in {@code pod/web-0 is Pending}. */
    public String heading() {
        return heading;
    }

    /** Oldest first, with those of its {@link #causes()}. */
    public List<Line> lines() {
        Set<String> seen = new HashSet<>();
        return Stream.concat(own.stream(), causes.stream().flatMap(cause -> cause.own.stream()))
                .filter(line -> seen.add(line.entry() + line.text()))
                .sorted(Comparator.comparingLong(Line::entry))
                .toList();
    }

    /**
     * For a workload or Service, what keeps pods from serving. Pods with an equal cause share one, whose lines are those
     * of the first pod that its heading names.
     */
    public List<Why> causes() {
        return causes;
    }

    /** The gaps that bear on it. With any, a real cluster may be in another state, or in this one for another reason. */
    public List<ListedGap> gaps() {
        return gaps;
    }

    /** Whether the chain goes on beyond what the journal retains. */
    public boolean isCutShort() {
        return cutShort || causes.stream().anyMatch(Why::isCutShort);
    }

    /** What {@code towtank why} prints. The middle of a long chain takes {@link TextOption#ALL}. */
    public String toText(TextOption... options) {
        Style style = Style.of(options);
        boolean everything = List.of(options).contains(TextOption.ALL);
        return render(style, everything) + GapReport.text(gaps, style, everything);
    }

    /** What the command prints with {@code -o json}: one line, without its line break. */
    public String toJson() {
        return Json.text(Fields.builder()
                .put("apiVersion", "towtank/v1")
                .put("kind", "Why")
                .putAll(fields())
                .put("gaps", GapReport.json(gaps))
                .build());
    }

    private Fields fields() {
        return Fields.of("heading", heading, "cutShort", isCutShort())
                .with("lines", lines().stream().map(line -> fields(line)).toList())
                .withUnlessZero(
                        "causes", causes.stream().map(cause -> cause.fields()).toList());
    }

    private static Fields fields(Line line) {
        return Fields.builder()
                .put("at", BigDecimal.valueOf(line.at().toNanos(), 9))
                .put("actor", line.actor())
                .put("kind", line.about().kind().name())
                .put("namespace", line.about().namespace())
                .put("name", line.about().name())
                .put("text", line.text())
                .build();
    }

    String render(Style style, boolean everything) {
        Table table = new Table();
        int hidden = everything ? 0 : own.size() - FIRST_LINES - LAST_LINES;
        for (int i = 0; i < own.size(); i++) {
            Line line = own.get(i);
            if (hidden < 2 || i < FIRST_LINES || i >= FIRST_LINES + hidden) {
                table.row(Timeline.clock(line.at().toNanos()), line.actor(), subject(line.about()), line.text());
            } else if (i == FIRST_LINES) {
                table.row(style::faint, List.of("...", "", "", hidden + " more lines; towtank why --all shows them"));
            }
        }
        String body = (cutShort ? style.warning(CUT_SHORT) + "\n" : "")
                + table
                + causes.stream().map(cause -> cause.render(style, everything)).collect(Collectors.joining());
        return (heading.isEmpty() ? "" : style.bold(heading) + "\n") + body.indent(2);
    }

    static String subject(Key<?> key) {
        return key.kind().group().equals("towtank") ? key.name() : Names.of(key);
    }

    @Override
    public String toString() {
        return toText();
    }
}
