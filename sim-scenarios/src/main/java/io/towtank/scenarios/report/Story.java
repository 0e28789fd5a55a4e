package io.towtank.scenarios.report;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What there is to tell of one object or check.
 *
 * @param chains lines that are told with all their causes
 * @param asides lines that are told alone
 * @param beginningLost whether the journal no longer retains the subject's own beginning
 */
record Story(String heading, List<Link> chains, List<Link> asides, boolean beginningLost) {
    static Story empty(String heading, boolean beginningLost) {
        return new Story(heading, List.of(), List.of(), beginningLost);
    }

    Story with(Link chain) {
        List<Link> all = new ArrayList<>(chains);
        all.add(chain);
        return new Story(heading, all, asides, beginningLost);
    }

    /** Every line once, oldest first. */
    List<Link> lines() {
        Map<Long, Link> lines = new TreeMap<>();
        asides.forEach(link -> lines.put(link.order, link));
        followed().forEach(link -> lines.put(link.order, link));
        return List.copyOf(lines.values());
    }

    boolean isCutShort() {
        return beginningLost || followed().stream().anyMatch(link -> link.cut);
    }

    private Set<Link> followed() {
        Set<Link> seen = new HashSet<>();
        for (Link chain : chains) {
            Link link = chain;
            while (link != null && seen.add(link)) {
                link = link.cause;
            }
        }
        return seen;
    }
}
