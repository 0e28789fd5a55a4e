package io.towtank.scenarios.report;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.pod;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Sweep;
import io.towtank.scenarios.whatif.WhatIf;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One test, as a browser takes long to start. */
class PageTest {
    private static final String MARKUP = "</script><b>=1+1";
    private static final String ENTER = "\ue007";

    @TempDir
    Path folder;

    @Test
    void thePageWorksInABrowser() throws Exception {
        try (Browser browser = Browser.start()) {
            aClickOnAPodShowsItsWhy(browser);
            theEventsCanBeFiltered(browser);
            aUsersTextStaysText(browser);
            aNodeIsFoundAmongThousands(browser);
            aClickOnAnOutageShowsItsCause(browser);
            aCheckWithAGapNeitherHeldNorFailed(browser);
            whatWentUnservedIsNeverCalledNothing(browser);
            anInconclusiveTestHasNotFailed(browser);
            widerAnswersHavePages(browser);
            assertThat(browser.errors()).isEmpty();
        }
    }

    private Result open(Browser browser, Scenario scenario, String failure) throws Exception {
        Play play = scenario.start(1);
        Recording recording = Recording.of(play);
        Result result = play.finish();
        Path page = folder.resolve(result.digest() + ".html");
        recording.writeHtml(result, failure, page);
        browser.open(page);
        return result;
    }

    private void aClickOnAPodShowsItsWhy(Browser browser) throws Exception {
        Result result = open(browser, Scenario.bundled("max-pods-static-pod-race"), "");
        Why why = Why.of(result.simulation(), "pod/busybox-3");

        // The bars are on a canvas, so the mouse feels its way down the right half of the lanes.
        for (int down = -80; down < 80 && !browser.text("#why-heading").equals(why.heading()); down += 15) {
            browser.click("#lanes canvas", 200, down);
        }

        assertThat(browser.text("#why-heading")).isEqualTo("pod/busybox-3 is Failed (OutOfpods) on node-1");
        assertThat(why.heading() + browser.text("#why-lines")).isEqualToIgnoringWhitespace(why.toString());
    }

    private void theEventsCanBeFiltered(Browser browser) throws Exception {
        browser.type("#event-filter", "outofpods busybox-3");

        assertThat(browser.text("#event-count")).startsWith("1 of ");
        assertThat(browser.text("#events"))
                .contains("Node didn't have enough resource")
                .doesNotContain("Scheduled");
    }

    private void aUsersTextStaysText(Browser browser) throws Exception {
        String spec = """
                description: "%1$s"
                nodeGroups: [{name: pool}]
                steps: [{at: 1m, expect: {events: {message: "%1$s"}, count: 1}}]
                """.formatted(MARKUP);
        open(browser, Scenario.parse(text(spec, WEB)), MARKUP);

        assertThat(browser.text("#description")).isEqualTo(MARKUP);
        assertThat(browser.text("#problems pre")).isEqualTo(MARKUP);
        assertThat(browser.text("#problems summary")).contains(MARKUP);
        assertThat(browser.text("#verdict")).isEqualTo("FAILED");
        assertThat(browser.evaluate("document.querySelectorAll('b:not(.bad)').length"))
                .isEqualTo("0");
    }

    private void aClickOnAnOutageShowsItsCause(Browser browser) throws Exception {
        open(browser, Scenario.parse(text("nodeGroups: [{name: pool}]\nsteps: [{at: 1m, failNode: pool-1}]", WEB)), "");

        browser.click("#outage-lanes canvas", 300, 0);

        assertThat(browser.text("#verdict")).isEqualTo("UNCHECKED");
        assertThat(browser.text("#why-heading")).startsWith("default/deployment/web lost pods at 1:00.000");
        assertThat(browser.text("#why-lines")).contains("failNode node/pool-1");
    }

    private void aCheckWithAGapNeitherHeldNorFailed(Browser browser) throws Exception {
        String spec =
                "nodeGroups: [{name: pool}]\nsteps: [{at: 1m, expect: {pods: {}, count: 3}}]\ninvariants: [no-rejections]";
        String database =
                "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}, spec: {instances: 3}}";
        open(browser, Scenario.parse(text(spec, document(database))), "");

        assertThat(browser.text("#verdict")).isEqualTo("INCONCLUSIVE");
        assertThat(
                        browser.evaluate(
                                "[...document.querySelectorAll('#checks td:first-child')].map(cell => cell.textContent).join()"))
                .isEqualTo("inconclusive,inconclusive");
        assertThat(browser.evaluate("document.querySelectorAll('.good, .bad').length"))
                .isEqualTo("0");
    }

    private void whatWentUnservedIsNeverCalledNothing(Browser browser) throws Exception {
        open(browser, Samples.onPool("steps: [{at: 1m, failNode: pool-1}]", document(pod("alone", "pool-1"))), "");
        assertThat(browser.text("#outage-count")).startsWith("1 bare pod was down");

        open(browser, Samples.onPool("duration: 5m\nbehaviours: [{selector: app=web, totalCpu: '24'}]", WEB), "");
        assertThat(browser.text("#outage-count")).startsWith("Click");
    }

    private void anInconclusiveTestHasNotFailed(Browser browser) throws Exception {
        Play play = Samples.onPool("duration: 1m", WEB).start(1);
        Path page = folder.resolve("test.html");
        Recording.of(play).writeHtml(play.finish(), Conclusion.INCONCLUSIVE, "a gap", page);
        browser.open(page);

        assertThat(browser.text("#verdict")).isEqualTo("INCONCLUSIVE");
        assertThat(browser.text("#problems")).contains("The test has no verdict", "a gap");
    }

    private void widerAnswersHavePages(Browser browser) throws Exception {
        Scenario cluster = Scenario.parse(text("nodeGroups: [{name: pool}]", WEB));
        Path page = folder.resolve("answer.html");

        WhatIf.of(cluster).survive("node").writeHtml(page);
        browser.open(page);
        assertThat(browser.text("#problems")).contains("node=pool-1", "default/deployment/web");
        assertThat(browser.text("#outage-count")).startsWith("Click");

        Sweep.of(1, 2).vary(cluster, "nodeGroups[0].size=0,1").writeHtml(page);
        browser.open(page);
        assertThat(browser.text("#facts")).contains("Best: nodeGroups[0].size=1");
        assertThat(browser.evaluate("document.querySelector('#plot canvas').ariaLabel"))
                .isEqualTo("Cost against downtime");
    }

    private void aNodeIsFoundAmongThousands(Browser browser) throws Exception {
        open(
                browser,
                Scenario.parse(
                        text("nodeGroups: [{name: pool, size: 5000}]", WEB.replace("replicas: 3", "replicas: 10000"))),
                "");

        browser.type("#lane-filter", "pool-4321" + ENTER);

        assertThat(browser.evaluate("document.getElementById('data').text.slice(0, 4)"))
                .as("gzip in Base64")
                .isEqualTo("H4sI");
        assertThat(browser.text("#why-heading")).isEqualTo("node/pool-4321 is Ready");
        assertThat(Integer.parseInt(browser.evaluate("document.querySelectorAll('*').length")))
                .isLessThan(500);
    }
}
