package io.towtank.scenarios.change;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.report.Answer;
import io.towtank.scenarios.report.Recording;
import io.towtank.scenarios.report.format.Summary;
import io.towtank.scenarios.report.format.SummaryText;
import io.towtank.scenarios.support.Seeds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a change makes worse, and what it does to nodes and cost. See {@link ChangeCheck}. */
public final class ChangeReview implements Answer {
    /** What was played, and how many objects the change created and changed. */
    record Subject(Scenario scenario, Seeds seeds, int runs, int created, int changed) {}

    final Subject subject;
    private final List<Finding> findings;
    private final List<Finding> doubted;
    private final List<Finding> accepted;
    private final List<ListedGap> gaps;
    private final List<String> warnings;
    private final Footprint before;
    private final Footprint after;

    ChangeReview(
            Subject subject,
            List<Finding> findings,
            List<Finding> doubted,
            List<Finding> accepted,
            List<ListedGap> gaps,
            List<String> warnings,
            Footprint before,
            Footprint after) {
        this.subject = subject;
        this.findings = findings;
        this.doubted = doubted;
        this.accepted = accepted;
        this.gaps = gaps;
        this.warnings = warnings;
        this.before = before;
        this.after = after;
    }

    /** What keeps the change from passing: the conclusive findings, and then the {@link #doubted()}. */
    public List<Finding> findings() {
        return Stream.concat(findings.stream(), doubted.stream()).toList();
    }

    /** Those of the {@link #findings()} on which no gap bears. */
    public List<Finding> conclusiveFindings() {
        return findings;
    }

    /** Those of the {@link #findings()} that a gap could make untrue. */
    public List<Finding> doubted() {
        return doubted;
    }

    /** What would be among the {@link #findings()}, but for {@link ChangeCheck#withAccepted}. */
    public List<Finding> accepted() {
        return accepted;
    }

    /** What the runs met that is not modelled. A gap bears if the change touches it. */
    public List<ListedGap> gaps() {
        return gaps;
    }

    /** Those that only the change brings. */
    public List<String> warnings() {
        return warnings;
    }

    /** The cluster without the change, on the seed of {@link #after()}. */
    public Footprint before() {
        return before;
    }

    /** The cluster with the change, on the seed that ends with the highest cost. */
    public Footprint after() {
        return after;
    }

    /** The cluster with the change, to play a finding's seed again. */
    public Scenario scenario() {
        return subject.scenario();
    }

    @Override
    public Conclusion conclusion() {
        if (!findings.isEmpty()) {
            return Conclusion.FAILED;
        }
        return gaps.stream().anyMatch(ListedGap::bears) ? Conclusion.INCONCLUSIVE : Conclusion.PASSED;
    }

    /** Whether there is no finding, and no gap bears on that. */
    public boolean passed() {
        return conclusion().isClear();
    }

    @Override
    public Summary summary() {
        return ReviewReport.summary(this);
    }

    @Override
    public String toText(TextOption... options) {
        return SummaryText.of(summary(), options);
    }

    /** Below the findings stands the run of the first, be it doubted or accepted, or without one that of the first seed. */
    @Override
    public void writeHtml(Path file) throws IOException {
        if (isRefused()) {
            Answer.super.writeHtml(file);
            return;
        }
        long seed = Stream.concat(findings().stream(), accepted.stream())
                .map(Finding::seed)
                .findFirst()
                .orElse(subject.seeds().first());
        Play play = scenario().start(seed);
        Recording.of(play).writeHtml(play.finish(), this, file);
    }

    boolean isRefused() {
        return findings.stream().anyMatch(finding -> finding.code().equals(Refusals.REFUSED));
    }

    @Override
    public String toJson() {
        return ReviewReport.json(this);
    }

    @Override
    public String toString() {
        return toText();
    }
}
