package io.towtank.core.kubelet;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A container's {@code postStart} or {@code preStop} hook, as far as it can be told how long it takes.
 *
 * @param sleep how long it takes
 * @param known false if it does something else than sleep
 */
record LifecycleHook(long sleep, boolean known) {
    private static final LifecycleHook NONE = new LifecycleHook(0, true);

    /** The command {@code sleep 15}, by itself or through a shell, which is how most manifests still say it. */
    private static final Pattern SLEEP = Pattern.compile("(?:[/a-z]*sh -c )?(?:[/a-z]*/)?sleep (\\d{1,9})s?;?");

    static LifecycleHook of(Fields container, String name) {
        Fields hook = container.object("lifecycle").object(name);
        if (hook.isEmpty()) {
            return NONE;
        }
        if (hook.has("sleep")) {
            return new LifecycleHook(
                    Times.seconds(Math.max(0, hook.object("sleep").number("seconds", 0))), true);
        }
        Matcher command = SLEEP.matcher(
                String.join(" ", hook.object("exec").strings("command")).strip());
        return command.matches()
                ? new LifecycleHook(Times.seconds(Long.parseLong(command.group(1))), true)
                : new LifecycleHook(0, false);
    }
}
