package io.towtank.scenarios.operator;

import java.util.concurrent.ThreadFactory;

final class Daemons {
    private Daemons() {}

    /** Makes threads that inherit no thread-locals, so that {@link RunningProcess} does not take them for an operator's. */
    static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(null, task, name, 0, false);
            thread.setDaemon(true);
            return thread;
        };
    }
}
