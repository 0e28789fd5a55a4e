package io.towtank.plugins.scheduler;

import io.towtank.core.scheduler.NodeSet;
import java.util.Arrays;

/** Counts the matching pods in each topology domain. */
final class DomainCounts {
    private static final int PAGE_BITS = 4;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

    private final Domains domains;

    // Counts are paged, so that a small app among thousands of nodes takes little memory. Unused pages share this.
    private final int[] zeros = new int[1 << PAGE_BITS];
    private int[][] pages = {};

    // histogram[n] is the number of domains with n pods. No occupied domain has fewer than floor.
    private int[] histogram = new int[4];
    private int floor = 1;
    private int occupied;
    private int total;

    /** The nodes that have matching pods. This is kept only while the domains are single nodes. */
    private final NodeSet hosts = new NodeSet();

    DomainCounts(Domains domains) {
        this.domains = domains;
    }

    Domains domains() {
        return domains;
    }

    int in(int domain) {
        int page = domain >>> PAGE_BITS;
        return page < pages.length ? pages[page][domain & PAGE_MASK] : 0;
    }

    /** Returns 0 for a node that has no domain. */
    int inDomainOf(int index) {
        return in(domains.of(index));
    }

    /** The nodes of that one's block that have the same count, or like it have no domain. */
    long peersOf(int index) {
        if (!domains.areSingleNodes()) {
            return domains.peersOf(index);
        }
        int block = NodeSet.blockOf(index);
        long withPods = hosts.inBlock(block);
        if ((withPods & 1L << index) == 0) {
            return NodeSet.sideOf(index, domains.withKeyIn(block)) & ~withPods;
        }
        int count = inDomainOf(index);
        long peers = withPods;
        for (long rest = histogram[count] == occupied ? 0 : withPods; rest != 0; rest &= rest - 1) {
            peers &= inDomainOf(NodeSet.first(block, rest)) == count ? -1 : ~Long.lowestOneBit(rest);
        }
        return peers;
    }

    boolean isEmpty() {
        return total == 0;
    }

    /** The lowest count among the eligible domains. */
    int min() {
        if (occupied == 0 || occupied < domains.size()) {
            return 0;
        }
        while (histogram[floor] == 0) {
            floor++;
        }
        return floor;
    }

    void add(int index, int pods) {
        if (!domains.includes(index)) {
            return;
        }
        int domain = domains.of(index);
        int[] page = writablePage(domain >>> PAGE_BITS);
        int before = page[domain & PAGE_MASK];
        int after = before + pods;
        page[domain & PAGE_MASK] = after;
        total += pods;
        if (domains.areSingleNodes()) {
            hosts.set(index, after > 0);
        }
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
