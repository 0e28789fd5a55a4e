package io.towtank.scenarios;

import java.util.List;
import java.util.Comparator;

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
        List<ListedGap> gaps) {

    /**
     * One check, loss or finding.
     *
     * @param text what was found, in a few lines; it may be empty
     * @param replay the command that shows it again, or an empty text
     */
    public record Item(String name, Conclusion conclusion, String text, String replay) {}

    /** The items that failed or have no answer, the failures first. */
    public List<Item> troubles() {
        return items.stream()
                .filter(item -> !item.conclusion().isClear())
                .sorted(Comparator.comparing(Item::conclusion))
                .toList();
    }

    /** The gaps that bear on the answer. */
    public List<ListedGap> bearingGaps() {
        return gaps.stream().filter(ListedGap::bears).toList();
    }
}
