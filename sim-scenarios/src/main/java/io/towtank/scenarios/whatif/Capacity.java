package io.towtank.scenarios.whatif;

import io.towtank.core.model.Fields;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.TextOption;
import java.util.List;
import java.util.Map;

/** How many more of a pod fit into a cluster. See {@link WhatIf#capacity(java.nio.file.Path)}. */
public final class Capacity {
    private final String workload;
    private final int fits;
    private final Map<String, Integer> byNode;
    private final String why;
    private final List<String> warnings;
    private final List<ListedGap> gaps;
    private final Fields head;

    Capacity(
            Fields head,
            String workload,
            int fits,
            Map<String, Integer> byNode,
            String why,
            List<String> warnings,
            List<ListedGap> gaps) {
        this.gaps = gaps;
        this.head = head;
        this.workload = workload;
        this.fits = fits;
        this.byNode = byNode;
        this.why = why;
        this.warnings = warnings;
    }

    /** Whose pods were counted, as in {@code default/deployment/web}. */
    public String workload() {
        return workload;
    }

    /**
     * How many found a node. The count stops at 500,000.
     *
     * @throws IllegalStateException if a gap bears on the count; the message names it
     */
    public int fits() {
        requireNoGap();
        return fits;
    }

    private void requireNoGap() {
        if (!conclusion().isClear()) {
            throw new IllegalStateException(toText());
        }
    }

    int fitsInModel() {
        return fits;
    }

    /**
     * Where the scheduler put them, sorted by the node's name.
     *
     * @throws IllegalStateException as {@link #fits()} does
     */
    public Map<String, Integer> byNode() {
        requireNoGap();
        return byNode;
    }

    Map<String, Integer> byNodeInModel() {
        return byNode;
    }

    /** What stops the next one, in the words of the scheduler or of admission. */
    public String why() {
        return why;
    }

    /** What the run met that is not modelled, or that bears on the count. */
    public List<String> warnings() {
        return warnings;
    }

    /** What the run met that is not modelled. */
    public List<ListedGap> gaps() {
        return gaps;
    }

    /** Inconclusive if a gap bears on the count, and otherwise unchecked: no count is asked for. */
    public Conclusion conclusion() {
        return gaps.stream().anyMatch(ListedGap::bears) ? Conclusion.INCONCLUSIVE : Conclusion.UNCHECKED;
    }

    /** What the command prints. */
    public String toText(TextOption... options) {
        return CapacityReport.text(this, options);
    }

    /** What the command prints with {@code -o json}: one line, without its line break. */
    public String toJson() {
        return CapacityReport.json(this, head);
    }

    @Override
    public String toString() {
        return toText();
    }
}
