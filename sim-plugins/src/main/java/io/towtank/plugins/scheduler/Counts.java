package io.towtank.plugins.scheduler;

import io.towtank.core.scheduler.NodeFilter;
import io.towtank.core.scheduler.NodeInfo;
import java.util.Arrays;

/** How many pods of some sort each domain holds. */
final class Counts {
    private static final int PAGE_BITS = 4;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

    private final Domains domains;

    // In pages, so that a small app among thousands of nodes takes little memory. Untouched pages are all this one.
    private final int[] zeros = new int[1 << PAGE_BITS];
    private int[][] pages = {};

    // How many domains hold each number of pods, from 1 up; none holds fewer than the floor, unless it is empty.
    private int[] histogram = new int[4];
    private int floor = 1;
    private int occupied;
    private int total;

    Counts(Domains domains) {
        this.domains = domains;
    }

    Domains domains() {
        return domains;
    }

    int in(int domain) {
        int page = domain >>> PAGE_BITS;
        return page < pages.length ? pages[page][domain & PAGE_MASK] : 0;
    }

    /** The count of the node's domain; 0 for a node without one. */
    int around(NodeInfo node) {
        return in(domains.of(node));
    }

    /** As {@link NodeFilter#retain}, for the nodes with none around. */
    int retainVacant(NodeInfo[] nodes, int from, int to) {
        if (total == 0) {
            return to;
        }
        int end = from;
        for (int i = from; i < to; i++) {
            if (around(nodes[i]) == 0) {
                nodes[end++] = nodes[i];
            }
        }
        return end;
    }

    boolean isEmpty() {
        return total == 0;
    }

    /** The least count among the domains that have a node that counts. */
    int min() {
        if (occupied == 0 || occupied < domains.size()) {
            return 0;
        }
        while (histogram[floor] == 0) {
            floor++;
        }
        return floor;
    }

    void add(NodeInfo node, int pods) {
        if (!domains.includes(node)) {
            return;
        }
        int domain = domains.of(node);
        int[] page = writablePage(domain >>> PAGE_BITS);
        int before = page[domain & PAGE_MASK];
        int after = before + pods;
        page[domain & PAGE_MASK] = after;
        total += pods;
        if (before > 0) {
            histogram[before]--;
            occupied--;
        }
        if (after > 0) {
            if (after >= histogram.length) {
                histogram = Arrays.copyOf(histogram, 2 * after);
            }
            histogram[after]++;
            occupied++;
            floor = Math.min(floor, after);
        }
    }

    private int[] writablePage(int page) {
        if (page >= pages.length) {
            int old = pages.length;
            pages = Arrays.copyOf(pages, (domains.limit() >>> PAGE_BITS) + 1);
            Arrays.fill(pages, old, pages.length, zeros);
        }
        if (pages[page] == zeros) {
            pages[page] = new int[zeros.length];
        }
        return pages[page];
    }
}
