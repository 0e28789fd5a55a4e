package io.towtank.core.kubelet;

import io.towtank.core.model.Pod;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The addresses of a node's {@code podCIDR}, of which each sandbox takes one. */
final class PodAddresses {
    /** A larger range has more addresses than a node has pods. */
    private static final Pattern SMALL_RANGE = Pattern.compile("[\\d.]+/(2\\d|3[0-2])");

    /** The range's own address, the gateway's and the broadcast address go to no pod. */
    private static final int RESERVED = 3;

    private PodAddresses() {}

    /** The message of the network plugin, if no address is left for that pod. */
    static @Nullable String shortage(Pod pod, Kubelet kubelet) {
        String range = kubelet.node().spec().string("podCIDR", "");
        Matcher small = range.isEmpty() ? null : SMALL_RANGE.matcher(range);
        if (small == null || !small.matches() || !needsOne(pod)) {
            return null;
        }
        long addresses = (1L << (32 - Integer.parseInt(small.group(1)))) - RESERVED;
        boolean usedUp = kubelet.workers().size() > addresses
                && kubelet.workers().stream()
                                .filter(worker -> worker.hasSandbox() && needsOne(worker.pod()))
                                .count()
                        >= addresses;
        return usedUp ? "failed to allocate for range 0: no IP addresses available in range set: " + range : null;
    }

    private static boolean needsOne(Pod pod) {
        return !pod.specFields().bool("hostNetwork", false);
    }
}
