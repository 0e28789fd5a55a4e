package io.towtank.scenarios.cli;

import io.towtank.scenarios.Conclusion;
import java.util.List;

final class Exit {
    static final int HELD = 0;
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int FAULT = 3;
    static final int INCONCLUSIVE = 4;

    private static final List<Integer> WORST_FIRST = List.of(FAULT, BAD_INPUT, FAILED, INCONCLUSIVE, HELD);

    private Exit() {}

    static int of(Conclusion conclusion) {
        return switch (conclusion) {
            case FAILED -> FAILED;
            case INCONCLUSIVE -> INCONCLUSIVE;
            case PASSED, UNCHECKED -> HELD;
        };
    }

    static int worse(int one, int other) {
        return WORST_FIRST.indexOf(one) <= WORST_FIRST.indexOf(other) ? one : other;
    }
}
