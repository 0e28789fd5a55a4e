package io.towtank.scenarios.report.format;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import java.util.Comparator;
import java.util.List;

/**
 * An answer in brief, from which its Markdown, its JUnit XML and the top of its page are written.
 *
 * @param title what was asked, and of what
 * @param headline the answer in one sentence, which holds no text of the user's
 * @param table its first row has the headings; it may have no rows
 * @param notes further facts and the warnings, a line for each
 */
public record Summary(
        String title,
        Conclusion conclusion,
        String headline,
        List<Item> items,
        List<List<String>> table,
        List<String> notes,
        List<ListedGap> gaps,
        List<Point> points) {

    /** One variant in the plot of cost against downtime. */
    public record Point(String name, Conclusion conclusion, double costPerHour, double nodes, double downSeconds) {}

    /** For an answer without variants, and so without a table and a plot. */
    public static Summary of(
            String title,
            Conclusion conclusion,
            String headline,
            List<Item> items,
            List<String> notes,
            List<ListedGap> gaps) {
        return new Summary(title, conclusion, headline, items, List.of(), notes, gaps, List.of());
    }

    /**
     * One check, loss or finding.
     *
     * @param text what was found, in a few lines; it may be empty
     * @param replay the command that shows it again, or an empty text
     */
    public record Item(String name, Conclusion conclusion, String text, String replay) {}

    public Summary withConclusion(Conclusion other) {
        return new Summary(title, other, headline, items, table, notes, gaps, points);
    }

    /** The items that failed or have no answer, the failures first. */
    public List<Item> troubles() {
        return items.stream()
                .filter(item -> !item.conclusion().isClear())
                .sorted(Comparator.comparing(Item::conclusion))
                .toList();
    }
}
