package io.towtank.core.manifest.reader;

/** Shares equal values in bounded memory: each has one slot, and takes it from whatever was there. */
final class Interner {
    private static final int MOST_BITS = 18;

    private int bits = 8;
    private Object[] slots = new Object[1 << bits];
    private int misses;

    /** An equal value that came before, or else this one. */
    @SuppressWarnings("unchecked") // Equal values are of one type.
    <T> T intern(T value) {
        int slot = slotOf(value);
        if (value.equals(slots[slot])) {
            return (T) slots[slot];
        }
        slots[slot] = value;
        if (bits < MOST_BITS && ++misses > slots.length / 4) {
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
