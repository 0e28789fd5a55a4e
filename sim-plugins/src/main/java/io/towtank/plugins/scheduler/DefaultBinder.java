package io.towtank.plugins.scheduler;

import io.towtank.core.api.ApiClient;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.BindPlugin;
import io.towtank.core.scheduler.Completion;
import io.towtank.core.scheduler.Handle;

/** Binds a pod through the API server. */
final class DefaultBinder implements BindPlugin {
    private final ApiClient api;

    DefaultBinder(Handle handle) {
        api = handle.api();
    }

    @Override
    public boolean bind(Pod pod, String nodeName, Completion done) {
        api.bind(pod, nodeName).then(reply -> {
            if (reply.isOk()) {
                done.succeed();
            } else {
                done.fail(reply.refusal().getMessage());
            }
        });
        return true;
    }
}
