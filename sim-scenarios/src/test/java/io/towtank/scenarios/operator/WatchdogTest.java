package io.towtank.scenarios.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WatchdogTest {
    @Test
    void aWaitWithoutEndIsNamedAndInterrupted() {
        List<String> places = new CopyOnWriteArrayList<>();
        try (Watchdog watchdog = new Watchdog(Duration.ofMillis(1))) {
            watchdog.run(
                    () -> {
                        try {
                            new LinkedBlockingQueue<String>().take();
                        } catch (InterruptedException e) {
                            Thread.currentThread().interrupt();
                        }
                    },
                    places::add);
        }

        assertThat(places).first().asString().startsWith("WatchdogTest.java:");
        assertThat(Thread.interrupted()).isFalse();
    }
}
