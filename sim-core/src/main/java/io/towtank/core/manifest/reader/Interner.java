package io.towtank.core.manifest.reader;

/** Shares equal values through a direct-mapped cache, which grows with its misses up to a fixed size. */
final class Interner {
    private static final int MAX_BITS = 18;

    private int bits = 8;
    private Object[] slots = new Object[1 << bits];
    private int misses;

    /** Returns an equal value from the cache, or else caches and returns this one. */
    @SuppressWarnings("unchecked") // Equal values are of one type.
    <T> T intern(T value) {
        int slot = slotOf(value);
        if (value.equals(slots[slot])) {
            return (T) slots[slot];
        }
        slots[slot] = value;
        if (bits < MAX_BITS && ++misses > slots.length / 4) {
            Object[] known = slots;
            bits += 2;
            slots = new Object[1 << bits];
            for (Object each : known) {
                if (each != null) {
                    slots[slotOf(each)] = each;
                }
            }
        }
        return value;
    }

    private int slotOf(Object value) {
        return (value.hashCode() * 0x9e3779b1) >>> (Integer.SIZE - bits);
    }
}
