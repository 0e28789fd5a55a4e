package io.towtank.scenarios.report;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The lines that explain one object or check.
 *
 * @param chains lines that are shown with all their causes
 * @param remarks lines that are shown without their causes
 * @param beginningLost whether the journal no longer retains the subject's own beginning
 */
record Explanation(String heading, List<CauseLink> chains, List<CauseLink> remarks, boolean beginningLost) {
    static Explanation empty(String heading, boolean beginningLost) {
        return new Explanation(heading, List.of(), List.of(), beginningLost);
    }

    Explanation with(CauseLink chain) {
        List<CauseLink> all = new ArrayList<>(chains);
        all.add(chain);
        return new Explanation(heading, all, remarks, beginningLost);
    }

    /** Every line once, oldest first. */
    List<CauseLink> lines() {
        Map<Long, CauseLink> lines = new TreeMap<>();
        remarks.forEach(link -> lines.put(link.order, link));
        followed().forEach(link -> lines.put(link.order, link));
        return List.copyOf(lines.values());
    }

    boolean isCutShort() {
        return beginningLost || followed().stream().anyMatch(link -> link.cut);
    }

    private Set<CauseLink> followed() {
        Set<CauseLink> seen = new HashSet<>();
        for (CauseLink chain : chains) {
            CauseLink link = chain;
            while (link != null && seen.add(link)) {
                link = link.cause;
            }
        }
        return seen;
    }
}
