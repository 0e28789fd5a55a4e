package io.towtank.scenarios.report.format;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A summary as a comment on a pull request. All of the user's text stands in code spans and blocks, where GitHub and
 * GitLab make no link, mention, markup or quick action of it.
 */
public final class Markdown {
    /** These keep a comment below GitHub's limit of 65,536 characters. */
    private static final int MOST_ITEMS = 15;

    private static final int LONGEST_SPAN = 200;
    private static final int LONGEST_TEXT = 1_200;
    private static final int LONGEST_BLOCK = 6_000;
    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private Markdown() {}

    public static String of(Summary summary) {
        List<String> parts = new ArrayList<>();
        parts.add("### Towtank " + summary.conclusion().name() + ": " + span(summary.title()));
        parts.add(summary.headline());
        List<Summary.Item> troubles = summary.troubles();
        for (Summary.Item item : troubles.subList(0, Math.min(troubles.size(), MOST_ITEMS))) {
            parts.add("**" + item.conclusion() + "** " + span(item.name()));
            parts.add(block(cut(item.text(), LONGEST_TEXT)
                    + (item.replay().isEmpty() ? "" : "\nReplay: " + cut(Style.safe(item.replay()), LONGEST_TEXT))));
        }
        if (troubles.size() > MOST_ITEMS) {
            parts.add("There are " + (troubles.size() - MOST_ITEMS) + " more; `-o json` lists them all.");
        }
        Stream.of(
                        Table.of(summary.table()).toString(),
                        summary.notes().stream().map(Style::safe).collect(Collectors.joining("\n")),
                        GapReport.text(summary.gaps(), Style.PLAIN, false))
                .filter(text -> !text.isEmpty())
                .forEach(text -> parts.add(block(cut(text, LONGEST_BLOCK))));
        return String.join("\n\n", parts) + "\n";
    }

    private static String span(String text) {
        String safe = cut(Style.safe(text), LONGEST_SPAN);
        String fence = fence(safe, 1);
        return fence.length() == 1 ? fence + safe + fence : fence + " " + safe + " " + fence;
    }

    private static String block(String text) {
        String fence = fence(text, 3);
        return fence + "text\n" + Style.safeLines(text.strip()) + "\n" + fence;
    }

    /** Longer than any run of backticks in the text. */
    private static String fence(String text, int least) {
        int longest = BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(run -> run.end() - run.start())
                .max()
                .orElse(0);
        return "`".repeat(Math.max(least, longest + 1));
    }

    private static String cut(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most)) + "...";
    }
}
