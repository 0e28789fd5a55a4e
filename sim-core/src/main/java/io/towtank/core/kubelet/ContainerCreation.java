package io.towtank.core.kubelet;

import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/** What one container needs before each start, its image and its configuration, and the tries for them. */
final class ContainerCreation {
    private final ContainerRun container;
    private @Nullable ImageManager image;
    private long failedAt = Times.NEVER;

    ContainerCreation(ContainerRun container) {
        this.container = container;
    }

    /** Returns whether all is there. If not, the container waits. */
    boolean attempt() {
        failedAt = Times.NEVER;
        PodWorker worker = container.worker;
        String name = container.spec.image();
        if (worker.kubelet().shared().imageNames.isInvalid(name)) {
            String message = "Failed to apply default image tag \"" + name + "\": couldn't parse image name \"" + name
                    + "\": invalid reference format";
            container.note(() -> "cannot start, as " + name + " is no valid name of an image");
            worker.warning("InspectFailed", () -> message);
            worker.warning("Failed", () -> "Error: InvalidImageName");
            fail("InvalidImageName", message);
            return false;
        }
        if (image == null && ImageManager.isNeededBy(container)) {
            image = new ImageManager(container);
        }
        if (image != null && !image.ensureImage()) {
            return false;
        }
        String problem = worker.kubelet().shared().configs.configError(worker, container.spec);
        if (problem != null) {
            worker.warning("Failed", () -> "Error: " + problem);
            fail("CreateContainerConfigError", problem);
        }
        return problem == null;
    }

    /** No further try is made until a timer is set for it. */
    void fail(String reason, String message) {
        failedAt = container.context().now();
        container.block(reason, message);
    }

    boolean hasFailed() {
        return failedAt != Times.NEVER;
    }

    boolean isPulling() {
        return image != null && image.isPulling();
    }

    /** Sets a try for the first sync of the pod from that time on. */
    void retryFrom(long time, Urgency urgency) {
        container.retryBy(Sandbox.nextSync(failedAt, time, container.context()), urgency);
    }

    /** What it has failed for may have come. */
    void retrySoon() {
        if (hasFailed()) {
            retryFrom(container.context().now(), Urgency.WORK);
        }
    }

    /** Forgets the last failure, and any pull and its back-off. */
    void reset() {
        image = null;
        failedAt = Times.NEVER;
    }

    /** A node that has run an image has it, whatever a pull would do. */
    void keepImage() {
        if (container.plan.pull().isDeclared() && container.hasStarted()) {
            container.worker.kubelet().images().add(container.spec.image());
        }
    }
}
