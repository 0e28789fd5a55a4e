package io.towtank.scenarios.operator;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Gap;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/**
 * Reports where an operator's code uses the wall clock, real threads or unseeded chance, which no run can observe or
 * replace. It reads what the operator's classes call, and what its objects hold.
 */
final class WallClockUses {
    static final Gap WALL_CLOCK = new Gap(
            "operator-wall-clock",
            "The code of an operator inside the simulation reads the wall clock, sleeps, or uses a pool of threads.");

    /** Matches {@code owner.method(parameters)result}. */
    private static final Pattern TIMED = Pattern.compile("java/time/\\w+\\.now\\((Ljava/time/ZoneId;)?\\).*"
            + "|java/time/(Clock|InstantSource)\\.(system|tick[A-Z]).*"
            + "|java/lang/System\\.(currentTimeMillis|nanoTime).*"
            + "|java/util/((Date|GregorianCalendar)\\.<init>\\(\\)|Calendar\\.getInstance).*"
            + "|java/(lang/Thread|util/concurrent/TimeUnit)\\.sleep.*"
            + "|java/util/concurrent/locks/LockSupport\\.park.*"
            + "|java/util/concurrent/[\\w/]+\\.(await|poll|tryAcquire)\\(I?JLjava/util/concurrent/TimeUnit;\\).*"
            + "|java/util/concurrent/CompletableFuture\\.(delayedExecutor|orTimeout|completeOnTimeout).*"
            + "|java/util/concurrent/Complet\\w+\\.\\w+Async\\((?![^)]*/Executor;).*"
            + "|java/util/concurrent/(Executors\\.new|ForkJoinPool\\.commonPool).*"
            + "|io/javaoperatorsdk/.*/PrimaryUpdateAndCacheUtils\\.\\w*AndCacheResource.*"
            + "|io/fabric8/.*/KubernetesResourceUtil\\.getAge.*"
            + "|io/javaoperatorsdk/.*/\\w*ExpectationManager\\.<init>.*");

    /** These give another value in each run. fabric8's restart of a rollout writes the wall clock's time. */
    private static final Pattern UNSEEDED = Pattern.compile("java/util/(UUID\\.randomUUID|\\w*Random\\.<init>\\(\\)).*"
            + "|java/lang/(Strict)?Math\\.random.*"
            + "|java/util/concurrent/ThreadLocalRandom\\.current.*"
            + "|java/util/Collections\\.shuffle\\(Ljava/util/List;\\).*"
            + "|java/security/SecureRandom\\.(<init>|getInstance).*"
            + "|io/fabric8/kubernetes/client/dsl/\\w+\\.restart\\(.*");

    /** The SDK's condition checks again by the wall clock. Annotations name it, not calls. */
    private static final String TIMED_CONDITION = "CRDPresentActivationCondition";

    private record Calls(Set<String> timed, Set<String> unseeded) {}

    private static final ClassValue<Calls> CALLS = new ClassValue<>() {
        @Override
        protected Calls computeValue(Class<?> type) {
            return search(OperatorCode.around(type));
        }
    };

    private WallClockUses() {}

    /** The root is a reconciler or a program. */
    static void report(Object root, ActorContext context) {
        OperatorCode project = OperatorCode.around(root.getClass());
        Set<String> timed = new TreeSet<>();
        Set<String> unseeded = new TreeSet<>();
        for (Object held : project.reachableObjects(root)) {
            if (project.contains(held.getClass())) {
                timed.addAll(CALLS.get(held.getClass()).timed());
                unseeded.addAll(CALLS.get(held.getClass()).unseeded());
            } else if (runsOnWallClock(held)) {
                timed.add("it holds a " + held.getClass().getName());
            }
        }
        String operator = "the operator " + context.name();
        timed.forEach(use -> context.report(WALL_CLOCK.everywhere(
                operator + " does not see virtual time where " + use + ": use process.clock() or process.executor()")));
        unseeded.forEach(
                use -> context.finding("operator-unseeded", "the seed may not replay " + operator + ", since " + use));
    }

    private static boolean runsOnWallClock(Object held) {
        return List.of(Clock.systemUTC().getClass(), InstantSource.system().getClass(), Timer.class)
                        .contains(held.getClass())
                || (held instanceof Executor && held.getClass().getPackageName().equals("java.util.concurrent"));
    }

    private static Calls search(OperatorCode code) {
        Calls calls = new Calls(new TreeSet<>(), new TreeSet<>());
        code.reachableClasses().forEach((user, pool) -> {
            for (String member : pool.members()) {
                if (TIMED.matcher(member).matches()) {
                    calls.timed().add(describe(user, member));
                } else if (UNSEEDED.matcher(member).matches()) {
                    calls.unseeded().add(describe(user, member));
                }
            }
            if (pool.texts().stream().anyMatch(text -> text.contains("/" + TIMED_CONDITION))) {
                calls.timed().add(user + " uses " + TIMED_CONDITION);
            }
        });
        return calls;
    }

    private static String describe(String user, String method) {
        return user + " calls " + method.replaceAll("^[^.]*/|\\(.*", "").replaceFirst("(.*)\\.<init>", "new $1()");
    }
}
