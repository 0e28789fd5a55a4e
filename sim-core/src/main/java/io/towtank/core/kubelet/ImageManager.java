package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;

/** Gets one container's image onto its node, as its pull policy says, and backs off when that fails. */
final class ImageManager {
    private static final Backoff BACKOFF = new Backoff(10 * Times.SECOND, 5 * Times.MINUTE);

    private enum Stage {
        IDLE,
        PULLING,
        PULLED,
        FAILED
    }

    private final ContainerRun container;
    private final PodWorker worker;
    private final NodeImages images;
    private final String image;
    private Stage stage = Stage.IDLE;
    private int failures;
    private long failedAt;
    /** At the longest back-off, tries that fail at once would only repeat their events, and are left out. */
    private boolean skipsTries;

    ImageManager(ContainerRun container) {
        this.container = container;
        this.worker = container.worker;
        this.images = worker.kubelet().images();
        this.image = container.spec.image();
    }

    /** Whether the start of that container may have to wait for its image. */
    static boolean isNeededBy(ContainerRun container) {
        return container.plan.pull().isDeclared()
                || (container.worker.kubelet().isPullQueueFull()
                        && policy(container).equals("Always"));
    }

    private static String policy(ContainerRun container) {
        return container.spec.fields().string("imagePullPolicy", "IfNotPresent");
    }

    boolean isPulling() {
        return stage == Stage.PULLING;
    }

    /** Returns whether the image is there. If not, the container waits, and is tried again when that may help. */
    boolean ensureImage() {
        Stage reached = stage;
        stage = Stage.IDLE;
        if (skipsTries) {
            failedAt += (context().now() - failedAt) / BACKOFF.max() * BACKOFF.max();
            skipsTries = false;
        }
        if (reached == Stage.PULLED) {
            failures = 0;
            return true;
        }
        if (reached == Stage.FAILED) {
            fail();
        } else if ((failures == 0 && !isNeededBy(container))
                || (!policy(container).equals("Always") && images.has(image))) {
            return true;
        } else if (policy(container).equals("Never")) {
            String message = "Container image \"" + image + "\" is not present with pull policy of Never";
            worker.warning("ErrImageNeverPull", () -> message);
            waitFor("ErrImageNeverPull", message);
        } else if (context().now() < backOffEnd()) {
            backOff();
        } else {
            pull();
        }
        return false;
    }

    private void pull() {
        ImagePull plan = container.plan.pull();
        Range time = plan.time();
        long asked = context().now();
        long duration = time == null ? 0 : time.draw(context().random());
        int ahead = images.ahead();
        if (duration > 0 || ahead > 0) {
            container.note(() -> "waits for a pull of its image " + image
                    + (ahead == 0 ? "" : ", which is queued behind " + ahead + " more on this node"));
        }
        worker.normal("Pulling", () -> "Pulling image \"" + image + "\"");
        stage = Stage.PULLING;
        images.pull(image, duration, plan.fails(), succeeded -> {
            stage = succeeded ? Stage.PULLED : Stage.FAILED;
            if (succeeded) {
                long total = context().now() - asked;
                worker.normal(
                        "Pulled",
                        () -> "Successfully pulled image \"" + image + "\" in "
                                + Durations.format(Math.min(duration, total)) + " (" + Durations.format(total)
                                + " including waiting)");
            }
            worker.containerChanged();
        });
    }

    private void fail() {
        failures++;
        failedAt = context().now();
        String message = "the registry does not give the image (image-pull: fails)";
        if (failures == 1) {
            container.note(() -> "cannot start, as each pull of its image " + image + " fails");
        }
        worker.warning("Failed", () -> "Failed to pull image \"" + image + "\": " + message);
        waitFor("ErrImagePull", message);
        if (failures == 1) {
            // The start of the pod's sandbox brings the next sync.
            container.retryBy(failedAt + context().draw(Latencies.CONTAINER_POLL), Urgency.WORK);
        } else {
            container.creation.retryFrom(failedAt, urgency());
        }
    }

    private void backOff() {
        String message = "Back-off pulling image \"" + image + "\"";
        worker.normal("BackOff", () -> message);
        waitFor("ImagePullBackOff", message);
        ImagePull plan = container.plan.pull();
        skipsTries = BACKOFF.after(failures) == BACKOFF.max() && plan.fails() && plan.time() == null;
        if (!skipsTries) {
            container.creation.retryFrom(backOffEnd(), urgency());
        }
    }

    private long backOffEnd() {
        return failedAt + BACKOFF.after(failures);
    }

    private Urgency urgency() {
        return container.plan.pull().fails() ? Urgency.IDLE : Urgency.WORK;
    }

    private void waitFor(String reason, String message) {
        worker.warning("Failed", () -> "Error: " + reason);
        container.creation.fail(reason, message);
        images.await(image, container);
    }

    private ActorContext context() {
        return worker.kubelet().context();
    }
}
