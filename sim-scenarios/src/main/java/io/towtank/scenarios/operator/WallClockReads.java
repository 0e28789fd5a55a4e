package io.towtank.scenarios.operator;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Gap;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds where an operator's classes name the wall clock, which no run can observe or replace. It reads the constant
 * pools of a class, and of all that this refers to in the same jar or folder.
 */
final class WallClockReads {
    static final Gap WALL_CLOCK = new Gap(
            "operator-wall-clock", "The code of an operator inside the simulation reads the wall clock, or sleeps.");

    /** Matches {@code owner.method(parameters)result}. */
    private static final Pattern READS = Pattern.compile("java/time/\\w+\\.now\\((Ljava/time/ZoneId;)?\\).*"
            + "|java/time/(Clock|InstantSource)\\.system.*"
            + "|java/lang/System\\.(currentTimeMillis|nanoTime).*"
            + "|java/util/(Date\\.<init>\\(\\)|Calendar\\.getInstance).*"
            + "|java/(lang/Thread|util/concurrent/TimeUnit)\\.sleep.*"
            + "|java/util/concurrent/CompletableFuture\\.(delayedExecutor|orTimeout|completeOnTimeout).*"
            + "|java/util/concurrent/(Executors\\.new.*|CompletableFuture\\.(run|supply)Async\\([^;]*;\\).*)"
            + "|io/javaoperatorsdk/.*/PrimaryUpdateAndCacheUtils\\.\\w*AndCacheResource.*"
            + "|io/fabric8/.*/KubernetesResourceUtil\\.getAge.*"
            + "|io/javaoperatorsdk/.*/\\w*ExpectationManager\\.<init>.*");

    /** The SDK's condition checks again by the wall clock. Annotations name it, not calls. */
    private static final String TIMED_CONDITION = "/CRDPresentActivationCondition";

    private static final Pattern TYPE = Pattern.compile("(?:^|L)(\\w+(?:/[\\w$]+)+|[A-Z][\\w$]*)(?=$|[;<])");

    private static final ClassValue<List<String>> FOUND = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
            return search(type);
        }
    };

    private WallClockReads() {}

    static void report(Class<?> code, ActorContext context) {
        // A lambda has no class file; its body is in the class that declares it.
        for (String read : FOUND.get(code.isHidden() ? code.getNestHost() : code)) {
            context.report(WALL_CLOCK.everywhere("the operator " + context.name() + " does not see virtual time where "
                    + read + ": use process.clock() or process.executor()"));
        }
    }

    private static List<String> search(Class<?> start) {
        String first = start.getName().replace('.', '/');
        URL home = start.getResource("/" + first + ".class");
        if (home == null) {
            return List.of();
        }
        String root = home.toString().substring(0, home.toString().length() - (first + ".class").length());
        Set<String> found = new TreeSet<>();
        Set<String> seen = new HashSet<>(List.of(first));
        for (Deque<String> next = new ArrayDeque<>(seen); !next.isEmpty(); ) {
            String name = next.remove();
            URL file = start.getResource("/" + name + ".class");
            if (file == null || !file.toString().startsWith(root)) {
                continue;
            }
            ConstantPool pool = ConstantPool.read(file);
            String user = name.replace('/', '.');
            pool.methods().stream()
                    .filter(READS.asMatchPredicate())
                    .forEach(method -> found.add(user + " calls " + method.replaceAll("^[^.]*/|\\(.*", "")));
            for (String text : pool.texts()) {
                if (text.contains(TIMED_CONDITION)) {
                    found.add(user + " uses " + TIMED_CONDITION.substring(1));
                }
                for (Matcher type = TYPE.matcher(text); type.find(); ) {
                    // A nested class names the class around it, such as a test, whether or not it uses it.
                    if (!first.startsWith(type.group(1) + "$") && seen.add(type.group(1))) {
                        next.add(type.group(1));
                    }
                }
            }
        }
        return List.copyOf(found);
    }
}
