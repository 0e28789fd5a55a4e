package io.towtank.scenarios.report;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.report.format.Summary;
import io.towtank.scenarios.script.InputFiles;
import io.towtank.scenarios.support.OutputKind;
import io.towtank.scenarios.support.WholeFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Follows a run, and then writes it as a page, a trace or a table. It changes nothing in the run, not even its digest.
 * Each file is written whole or not at all. An input of the scenario, or a file of another kind, is not replaced: that
 * throws a {@link java.nio.file.FileAlreadyExistsException}.
 *
 * <p>Its memory is bounded. A metric keeps 8,192 points, and a node's metric at most 400,000 divided by the number of
 * nodes, but at least 48. Beyond that, each stretch of time keeps its lowest, highest and last value. Of the removed pods
 * it keeps the last 200,000, and of each pod 240 changes of state.
 *
 * <pre>{@code
 * Play play = scenario.start(7);
 * Recording recording = Recording.of(play);
 * recording.writeHtml(play.finish(), Path.of("run.html"));
 * }</pre>
 */
public final class Recording {
    private final Simulation simulation;
    private final History history;
    private final UsageSampler sampler;
    private final ServingHistory serving;
    private final CostHistory cost;
    private final List<PageData.Mark> marks = new ArrayList<>();

    private Recording(Simulation simulation) {
        this.simulation = simulation;
        this.history = new History(simulation.availability());
        this.serving = new ServingHistory(simulation);
        this.cost = new CostHistory(simulation);
        long now = simulation.elapsed().toNanos();
        simulation.server().list(Kind.NODE).forEach(node -> history.update(node.name(), node, now));
        simulation.server().list(Kind.POD).forEach(pod -> history.update(pod, now));
        for (Kind<?> kind : List.of(Kind.RESOURCE_SLICE, Kind.RESOURCE_CLAIM)) {
            simulation.server().list(kind).forEach(object -> history.countDevices(object, 1, now));
        }
        List<ActorContext> context = new ArrayList<>(1);
        simulation.world().spawn("towtank-recording", context::add);
        sampler = new UsageSampler(context.get(0), history);
        sampler.sampleAll();
    }

    /** Records from this moment on. */
    public static Recording of(Play play) {
        Recording recording = new Recording(play.simulation());
        play.simulation().journal().subscribe(recording::observe);
        return recording;
    }

    /** Labels this moment on the page's ruler, as a step is. */
    public void mark(String text) {
        marks.add(new PageData.Mark(simulation.elapsed().toNanos(), text));
    }

    private void observe(Entry entry) {
        NodeHistory nodeHistory = history.nodeHistoryOf(entry.about());
        if (entry instanceof Change change) {
            history.apply(change, entry.time() - simulation.world().startTime());
            nodeHistory = nodeHistory != null ? nodeHistory : history.nodeHistoryOf(entry.about());
        }
        if (nodeHistory != null) {
            if (entry.about().kind().equals(Kind.NODE)) {
                history.reviewPods(
                        nodeHistory, entry.time() - simulation.world().startTime());
            }
            sampler.observe(entry, nodeHistory);
        }
    }

    /** Writes one page that needs no network: lanes, charts, events, checks, and each pod's {@link Why}. */
    public void writeHtml(Result result, Path file) throws IOException {
        writeHtml(result, "", file);
    }

    /** As {@link #writeHtml(Result, Path)}, for a run that failed outside its checks with that message. */
    public void writeHtml(Result result, String failure, Path file) throws IOException {
        writeHtml(result, failure.isEmpty() ? result.conclusion() : Conclusion.FAILED, failure, file);
    }

    /** As {@link #writeHtml(Result, String, Path)}, for a test that has either failed or is inconclusive. */
    public void writeHtml(Result result, Conclusion conclusion, String failure, Path file) throws IOException {
        writePage(result, Report.of(result).summary().withConclusion(conclusion), false, failure, file);
    }

    /** As {@link #writeHtml(Result, Path)}, for a run that illustrates a wider answer, with which the page opens. */
    public void writeHtml(Result result, Answer answer, Path file) throws IOException {
        writePage(result, answer.summary(), true, "", file);
    }

    private void writePage(Result result, Summary summary, boolean wider, String failure, Path file)
            throws IOException {
        WholeFile target = prepare(result, file, OutputKind.REPORT);
        cost.read();
        target.write(out -> HtmlPage.writeRun(out, json -> {
            json.writeFieldName("summary");
            Json.write(SummaryPage.fields(summary).with("wider", wider), json);
            new PageData(json, result, history).write(failure, marks, serving, cost);
        }));
    }

    /** Writes the Chrome trace format, which Perfetto opens. */
    public void writeTrace(Result result, Path file) throws IOException {
        prepare(result, file, OutputKind.TRACE).write(out -> ChromeTrace.write(result, history, out));
    }

    /** Writes CSV with a row for each change of each gauge, of the cluster and of each node. */
    public void writeMetrics(Result result, Path file) throws IOException {
        prepare(result, file, OutputKind.METRICS).write(out -> MetricsCsv.write(result, history, out));
    }

    private WholeFile prepare(Result result, Path file, OutputKind kind) {
        if (!result.simulation().equals(simulation)) {
            throw new IllegalArgumentException("the result is that of another run than the one that was recorded");
        }
        sampler.sampleAll();
        return new WholeFile(file, kind, InputFiles.of(result.scenario().documents()));
    }
}
