package io.towtank.core.dump;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.List;

/** Works out when a dump was taken. */
public final class DumpTime {
    private DumpTime() {}

    /** The last creation or heartbeat that the documents tell of, or the fallback when they tell of none. */
    public static long lastMoment(List<Document> documents, long otherwise) {
        long last = Times.NEVER;
        for (Document document : documents) {
            try {
                Fields content = document.content();
                last = Math.max(last, content.object("metadata", meta -> meta.time("creationTimestamp")));
                if (document.kind().equals("Node")) {
                    for (long beat : content.object(
                            "status", status -> status.objects("conditions", each -> each.time("lastHeartbeatTime")))) {
                        last = Math.max(last, beat);
                    }
                }
            } catch (BadInputException problem) {
                throw document.locate(problem);
            }
        }
        return last == Times.NEVER ? otherwise : last;
    }
}
