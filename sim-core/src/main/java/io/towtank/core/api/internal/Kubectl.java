package io.towtank.core.api.internal;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Times;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The door for users' documents: it hands them to the API server, and places each refusal in its file. */
public final class Kubectl {
    private final ApiServer server;
    private final LongSupplier clock;

    public Kubectl(ApiServer server, LongSupplier clock, Consumer<String> warnings) {
        this.server = server;
        this.clock = clock;
    }

    /** Creates the cluster of time 0, in which a name that comes twice is an error. */
    public void load(List<Document> documents) {
        documents.forEach(document -> write(document, false));
    }

    /** Creates or changes the objects. */
    public void apply(List<Document> documents) {
        documents.forEach(document -> write(document, true));
    }

    private void write(Document document, boolean mayExist) {
        try {
            ApiObject object =
                    server.kind(document.apiVersion(), document.kind()).decode(document.content());
            if (mayExist && server.get(object.key()) != null) {
                server.update(object);
            } else if (!document.content().object("status").isEmpty()
                    && object.meta().creationTime() == Times.NEVER) {
                server.create(object.withMeta(object.meta().withIdentity(object.uid(), clock.getAsLong())));
            } else {
                server.create(object);
            }
        } catch (BadInputException problem) {
            throw document.locate(problem);
        } catch (ApiException refusal) {
            throw new BadInputException(document.locator().locate(refusal.field()), refusal.getMessage());
        }
    }
}
