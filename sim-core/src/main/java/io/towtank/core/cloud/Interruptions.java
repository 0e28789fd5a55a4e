package io.towtank.core.cloud;

import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Node;
import io.towtank.core.model.Selector;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Interruptions that strike machines by chance, each on its own. They never keep a cluster from settling, so a run
 * that is to meet them needs a duration.
 *
 * <pre>{@code Interruptions.afterMeanLifetime(Duration.ofHours(12))}</pre>
 */
public final class Interruptions implements Extension {

    private static final Form FORM = Form.EMPTY
            .required(
                    "meanLifetime",
                    Types.DURATION.with("not", Types.exactly(0)),
                    "How long a machine runs, on average, until it gets notice.")
            .field(
                    "selector",
                    Types.NAME,
                    "The labels of its node. The default is every node that a cloud labels as spot.")
            .field("notice", Types.DURATION, "2m", "From the notice until the machine is gone.");

    public static final Section SECTION =
            Section.listOf("interruptions", "The cloud takes machines back by chance.", FORM, Interruptions::of);

    private final long meanLifetime;
    private final @Nullable Selector selector;
    private final long notice;

    private Interruptions(long meanLifetime, @Nullable Selector selector, long notice) {
        if (meanLifetime <= 0 || notice < 0) {
            throw new IllegalArgumentException("the mean lifetime must be positive, and the notice not negative");
        }
        this.meanLifetime = meanLifetime;
        this.selector = selector;
        this.notice = notice;
    }

    /** Of the spot machines, with a notice of 2 minutes. */
    public static Interruptions afterMeanLifetime(Duration mean) {
        return new Interruptions(mean.toNanos(), null, CloudOperations.SPOT_NOTICE);
    }

    private static Interruptions of(Input input) {
        long mean = input.get("meanLifetime").duration();
        if (mean <= 0) {
            throw input.get("meanLifetime").error("must be above 0");
        }
        Input labels = input.get("selector");
        return new Interruptions(
                mean,
                labels.isPresent() ? labels.parsed(() -> Selector.parse(labels.string())) : null,
                input.get("notice").or(CloudOperations.SPOT_NOTICE, Input::duration));
    }

    boolean strikes(Node node) {
        return selector != null ? selector.matches(node.labels()) : Offering.isSpot(node);
    }

    /** Draws when a machine that runs now gets notice. */
    long drawTime(long now, Rng random) {
        double lifetime = (double) -meanLifetime * StrictMath.log(1 - random.nextDouble());
        return now + Math.min((long) lifetime, Long.MAX_VALUE - now);
    }

    long notice() {
        return notice;
    }
}
