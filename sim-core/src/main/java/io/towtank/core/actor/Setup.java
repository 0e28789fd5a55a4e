package io.towtank.core.actor;

import io.towtank.core.api.ApiServer;
import io.towtank.core.journal.Journal;
import io.towtank.core.manifest.Document;
import java.util.List;
import java.util.Optional;

/** What a {@link Component} is given while the simulation is built. */
public interface Setup {
    /** Whether the user's list of components has that name; without a list, every name counts. */
    boolean isListed(String component);

    /** The configuration document of that kind, if the user gave one. */
    Optional<Document> configuration(String kind);

    /** The extensions of that type: first those given to the builder, then those on the class path, by class name. */
    <E extends Extension> List<E> extensions(Class<E> type);

    /** Whether that extension was given to the builder, rather than found on the class path. */
    boolean isGiven(Extension extension);

    /**
     * Offers something that lies outside the API, such as machines or metrics, to every actor and to the user. Others
     * may look it up once they start.
     */
    <S> void provide(Class<S> type, S service);

    /** The true state, with no delay: for making the cluster of time 0, and for what lies outside the cluster. */
    ApiServer server();

    Journal journal();

    /** Returns the last gates that were given to the builder. By default all gates are off. */
    default FeatureGates featureGates() {
        List<FeatureGates> given = extensions(FeatureGates.class);
        return given.isEmpty() ? FeatureGates.enabling() : given.get(given.size() - 1);
    }

    default Release release() {
        return world().service(Release.class);
    }

    /** The context of what lies outside the cluster. It never stops, and its views and calls take no time. */
    ActorContext world();
}
