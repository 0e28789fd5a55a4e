package io.towtank.core.engine.loop;

import java.util.List;

/** A service that tells what the hunting mode has held back. */
public interface Holds {
    /** Returns the holds so far, in order. There are none outside the hunting mode. */
    List<Hold> all();
}
