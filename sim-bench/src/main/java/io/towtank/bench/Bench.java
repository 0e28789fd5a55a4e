package io.towtank.bench;

import io.towtank.bench.real.Differential;
import java.util.Arrays;
import org.openjdk.jmh.Main;

/** The benchmark jar's command: {@code limits}, {@code side-by-side}, {@code differential}, or else JMH's own arguments. */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) throws Exception {
        String[] rest = args.length == 0 ? args : Arrays.copyOfRange(args, 1, args.length);
        switch (args.length == 0 ? "" : args[0]) {
            case "limits" -> Limits.run(rest);
            case "side-by-side" -> SideBySide.run(rest);
            case "differential" -> System.exit(Differential.run(rest, System.out, System.err));
            default -> Main.main(args);
        }
    }
}
