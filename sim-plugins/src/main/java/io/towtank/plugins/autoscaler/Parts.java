package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.scheduler.Sandbox;

/** What all parts of one running autoscaler share. */
record Parts(ActorContext context, Options options, Cloud cloud, Sandbox sandbox, Agenda agenda, Announcer events) {
    long now() {
        return context.now();
    }
}
