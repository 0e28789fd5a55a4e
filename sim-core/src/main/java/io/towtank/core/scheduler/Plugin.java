package io.towtank.core.scheduler;

import io.towtank.core.model.Kind;

/** One plugin of one profile. It implements the interface of each extension point at which it acts. */
public interface Plugin {
    /** Says which changes may help a pod that this plugin refused. By default, nearly any does. */
    default void hints(Hints hints) {
        hints.on(Kind.NODE, (before, after) -> Hints.ALL);
        hints.on(Kind.POD, (before, after) -> Hints.changesBoundPods(before, after) ? Hints.ALL : Hints.NONE);
        hints.onOwnChange((before, after) -> !PodSignature.of(before).describes(after));
    }
}
