package io.towtank.core.dump;

import io.towtank.core.actor.Release;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.Fields;
import java.util.List;

/** Works out which release a dump is of. No kubelet may be newer than the control plane, so the newest one counts. */
public final class DumpRelease {
    private DumpRelease() {}

    /** A dump that is older than every modelled release gets the default, and a newer one the latest. */
    public static Release of(List<Document> documents) {
        int newest = 0;
        for (Document document : documents) {
            if (document.kind().equals("Node") && document.content().get("status") instanceof Fields status) {
                newest = Math.max(newest, kubeletMinor(status));
            }
        }
        Release release = Release.DEFAULT;
        for (Release candidate : Release.values()) {
            release = candidate.minor() <= newest ? candidate : release;
        }
        return release;
    }

    /** The 36 of a node's {@code v1.36.2-eks-1}, or 0 if its status does not say. */
    public static int kubeletMinor(Fields nodeStatus) {
        if (nodeStatus.get("nodeInfo") instanceof Fields info && info.get("kubeletVersion") instanceof String version) {
            String[] parts = version.split("\\D", 4);
            int index = version.startsWith("v") ? 2 : 1;
            return parts.length > index && parts[index].length() == 2 ? Integer.parseInt(parts[index]) : 0;
        }
        return 0;
    }
}
