package io.towtank.scenarios.checks;

/** A probe that holds while a number is within its check's {@code count}. */
abstract class Tally implements Probe {
    private final Count allowed;
    private long total;

    Tally(Count allowed) {
        this.allowed = allowed;
    }

    /** Answers whether the total has changed, as {@link #observe} must. */
    final boolean add(int more) {
        total += more;
        return more != 0;
    }

    final long total() {
        return total;
    }

    @Override
    public final boolean holds() {
        return allowed.allows(total);
    }

    @Override
    public long excess() {
        return allowed.excess(total);
    }

    @Override
    public String found() {
        return Long.toString(total);
    }
}
