package io.towtank.core.actor;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.Kind;
import java.util.List;

/** A program of the cluster that can be switched on and off as a whole, such as the scheduler or the controllers. */
public interface Component extends Extension {
    /** Its name among a scenario's {@code components}. */
    String name();

    /** The kinds of the documents that configure it and are no API objects, such as {@code KubeletConfiguration}. */
    default List<String> configurationKinds() {
        return List.of();
    }

    /** The fields of a Scenario's {@code spec} that configure it. */
    default List<Section> sections() {
        return List.of();
    }

    /** The custom kinds whose objects it acts on. While it runs, none of those objects is a gap. */
    default List<Kind<?>> kinds() {
        return List.of();
    }

    /** As {@link #kinds()}, for a component whose settings say which kinds it acts on. */
    default boolean actsOn(Kind<?> kind, Setup setup) {
        return kinds().contains(kind);
    }

    /** Whether it evicts pods or adds and removes nodes of its own accord. It is stopped while capacity is counted. */
    default boolean movesPods() {
        return false;
    }

    /** Whether a cluster cannot replace a pod without it. A question warns if it is off. */
    default boolean isEssential() {
        return false;
    }

    /** Whether it runs from time 0. By default it does unless a list of components leaves it out. */
    default boolean runs(Setup setup) {
        return setup.isListed(name());
    }

    /**
     * Sees each object that a user gives, before the API server does and perhaps before {@link #install}. It may complete
     * the object, or throw {@code BadInputException} for a part that only this component reads.
     */
    default Document prepare(Document object, Setup setup) {
        return object;
    }

    /**
     * Reads its configuration, and throws {@code BadInputException} if that is wrong. It is called once, whether or not
     * the component runs, when the given objects are in the API and before any actor starts.
     *
     * @return what is started each time that the component is, and must begin afresh each time
     */
    Actor install(Setup setup);
}
