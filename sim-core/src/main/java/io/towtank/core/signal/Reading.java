package io.towtank.core.signal;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.model.Key;
import java.math.BigDecimal;

/**
 * What a {@link Series} shows at one moment.
 *
 * @param millis the value in thousandths
 * @param steadyUntil when a reader has to look again, unless {@link Signals#onChange} wakes it before
 */
public record Reading(String source, long millis, long steadyUntil) {
    /** Journals this reading as the root cause of what the actor does next. */
    public void note(ActorContext context, Key<?> reader) {
        context.setCause(0);
        context.note(reader, this::toString);
    }

    @Override
    public String toString() {
        return source + " is at "
                + BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString();
    }
}
