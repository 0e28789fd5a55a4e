package io.towtank.core.engine.loop;

import java.util.List;

/** A service that tells what the hunting mode has held back. */
public interface Holds {
    /** Those so far, in order; none in the plain mode. */
    List<Hold> all();
}
