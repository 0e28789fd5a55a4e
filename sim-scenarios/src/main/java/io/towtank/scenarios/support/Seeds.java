package io.towtank.scenarios.support;

import io.towtank.core.model.BadInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The seeds from {@code first} to {@code last}, dealt out in turn among shards, and which shard is meant. */
public record Seeds(long first, long last, int shard, int shards) {
    private static final int MOST = 10_000_000;
    private static final Pattern RANGE = Pattern.compile("(-?\\d{1,18})\\.\\.(-?\\d{1,18})");
    private static final Pattern SHARD = Pattern.compile("(\\d{1,9})/(\\d{1,9})");

    public Seeds {
        if (last < first) {
            throw new BadInputException("the seeds " + first + ".." + last + " end before they start");
        }
        if (Long.compareUnsigned(last - first, MOST) >= 0) {
            throw new BadInputException("the seeds " + first + ".." + last + " are more than the limit of " + MOST);
        }
        if (shard < 0 || shard >= shards) {
            throw new BadInputException("there is no shard " + shard + "/" + shards
                    + "; shards count from 0, so those of four are 0/4 to 3/4");
        }
    }

    public static Seeds parse(String range) {
        Matcher ends = RANGE.matcher(range);
        if (!ends.matches()) {
            String example = range.matches("[1-9]\\d{0,6}") ? "1.." + range : "1..1000";
            throw new BadInputException("\"" + range + "\" is not a range of seeds such as " + example);
        }
        return new Seeds(Long.parseLong(ends.group(1)), Long.parseLong(ends.group(2)), 0, 1);
    }

    public Seeds shard(String text) {
        Matcher parts = SHARD.matcher(text);
        if (!parts.matches()) {
            throw new BadInputException("\"" + text + "\" is not a shard such as 0/4");
        }
        return shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    public Seeds shard(int index, int count) {
        return new Seeds(first, last, index, count);
    }

    /** How many fall to this shard. */
    public int count() {
        return (int) ((last - first + shards - shard) / shards);
    }

    public long get(int index) {
        return first + shard + (long) index * shards;
    }

    public String range() {
        return first + ".." + last;
    }

    public String part() {
        return shard + "/" + shards;
    }

    @Override
    public String toString() {
        return "seeds " + range() + (shards > 1 ? ", shard " + part() : "");
    }
}
