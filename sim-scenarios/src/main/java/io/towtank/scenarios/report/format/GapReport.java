package io.towtank.scenarios.report.format;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.support.Shell;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The gaps of an answer, for people and as JSON. */
public final class GapReport {
    private static final int MAX_ROWS = 15;

    private GapReport() {}

    /** Lists the gaps that affect the answer, and the line that assumes them away. Empty without such gaps. */
    public static String text(List<ListedGap> gaps, Style style, boolean everything) {
        List<ListedGap> bearing = gaps.stream().filter(ListedGap::bears).toList();
        if (bearing.isEmpty()) {
            return "";
        }
        List<ListedGap> shown =
                everything ? bearing : bearing.stream().limit(MAX_ROWS).toList();
        StringBuilder text = new StringBuilder(style.bold("What is not modelled, and bears on the answer:") + "\n");
        for (ListedGap gap : shown) {
            text.append("  " + style.warning(gap.object() + " [" + gap.code() + "]")
                    + Style.safe(gap.position().isEmpty() ? "" : " at " + gap.position()) + "\n");
            text.append("    " + Style.safe(gap.text()) + "\n");
        }
        if (shown.size() < bearing.size()) {
            text.append("  ... and " + (bearing.size() - shown.size()) + " more (--all lists them)\n");
        }
        List<String> words = bearing.stream()
                .map(shown.size() < bearing.size() ? ListedGap::code : ListedGap::assume)
                .distinct()
                .toList();
        return text + "To answer as if " + (bearing.size() == 1 ? "it" : "they")
                + " did not matter, add one of these:\n"
                + Style.safe("  "
                        + words.stream()
                                .map(word -> "--assume " + Shell.quoted(word))
                                .collect(Collectors.joining(" ")))
                + "\n"
                + Style.safe(
                        "  assume: [" + words.stream().map(GapReport::inYaml).collect(Collectors.joining(", ")) + "]")
                + style.faint("   # in the Scenario's spec") + "\n";
    }

    private static String inYaml(String word) {
        return word.matches("[\\w./-]+") ? word : Json.text(word);
    }

    /** The last line of an inconclusive answer, without its line break. */
    public static String inconclusive(List<ListedGap> gaps, String question, Style style) {
        long count = gaps.stream().filter(ListedGap::bears).count();
        return style.warning("INCONCLUSIVE") + ": " + count + (count == 1 ? " gap bears on " : " gaps bear on ")
                + question;
    }

    /** The message of a Java test that has no answer because of these gaps. */
    public static String forTest(List<Diagnostic> bearing, String question) {
        List<ListedGap> gaps =
                bearing.stream().map(gap -> ListedGap.of(gap, true)).toList();
        String call = bearing.stream()
                .limit(MAX_ROWS)
                .map(gap -> Json.text(gap.assumption()))
                .distinct()
                .collect(Collectors.joining(", "));
        return inconclusive(gaps, question, Style.PLAIN) + "\n" + text(gaps, Style.PLAIN, false)
                + Style.safe("  sim.assume(" + call + ");");
    }

    /** The headline of an answer that gaps keep from a verdict. */
    public static String headline(List<ListedGap> gaps) {
        long count = gaps.stream().filter(ListedGap::bears).count();
        return "There is no verdict: " + (count == 1 ? "1 thing that is" : count + " things that are")
                + " not modelled could change it.";
    }

    /** The warnings that {@link #text} does not show, as the notes of a summary. */
    public static List<String> notes(List<String> warnings, List<ListedGap> gaps) {
        return warnings.stream()
                .filter(isBesides(gaps))
                .map(warning -> "warning: " + warning)
                .toList();
    }

    /** The warnings that {@link #text} does not show. */
    public static Predicate<String> isBesides(List<ListedGap> gaps) {
        Set<String> shown =
                gaps.stream().filter(ListedGap::bears).map(ListedGap::toString).collect(Collectors.toSet());
        return warning -> !shown.contains(warning);
    }

    public static List<Fields> json(List<ListedGap> gaps) {
        return gaps.stream()
                .map(gap -> Fields.of(
                                "code", gap.code(), "object", gap.object(), "text", gap.text(), "bears", gap.bears())
                        .with("position", gap.position().isEmpty() ? Fields.NULL : gap.position())
                        .with("assume", gap.assume()))
                .toList();
    }

    public static List<ListedGap> read(Input json) {
        return json.elements().stream()
                .map(gap -> new ListedGap(
                        gap.get("code").string(),
                        gap.get("object").string(),
                        gap.get("text").string(),
                        gap.get("position").string(""),
                        gap.get("assume").string(),
                        gap.get("bears").bool()))
                .toList();
    }
}
