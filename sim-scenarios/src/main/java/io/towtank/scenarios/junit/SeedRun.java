package io.towtank.scenarios.junit;

import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.bearing.JudgedFailure;
import io.towtank.scenarios.bearing.Topic;
import io.towtank.scenarios.report.Recording;
import io.towtank.scenarios.report.Report;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import java.lang.reflect.Method;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/**
 * One seed of a {@link SimulationTest}. Its simulation lives in JUnit's store, and so no longer than the run.
 *
 * @param warned what the test's seeds have warned of so far, so that each warning is printed once
 */
record SeedRun(Scenario scenario, long seed, Set<String> warned)
        implements TestTemplateInvocationContext,
                BeforeEachCallback,
                ParameterResolver,
                InvocationInterceptor,
                AfterEachCallback {
    private static final int MAX_PAGES = 10;

    private record Run(Play play, Recording recording) {}

    @Override
    public String getDisplayName(int invocation) {
        return "seed " + seed;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
        return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return (type == Simulation.class || type == Play.class || LazyApiServer.offers(type))
                && context.getTestMethod().isPresent();
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        if (LazyApiServer.offers(type)) {
            return apiServer(context).resolve(type, play(context).simulation());
        }
        return type == Play.class ? play(context) : play(context).simulation();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        Play play = scenario.withSettings(builder -> {
                    if (LazyApiServer.isWantedBy(context)) {
                        // An outside client compares timestamps with its own clock.
                        builder.defaultStartTime(Instant.now().truncatedTo(ChronoUnit.SECONDS));
                    }
                    BuilderMethods.call(context, builder);
                })
                .start(seed);
        store(context).put(Run.class, new Run(play, Recording.of(play)));
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        apiServer(context).close();
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        explainingFailure(method::proceed, call, context);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        explainingFailure(method::proceed, call, context);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        explainingFailure(
                () -> {
                    test.proceed();
                    judge(play(context).stop(), context);
                },
                call,
                context);
    }

    private void judge(Result result, ExtensionContext context) {
        Verdict worst = result.failures().stream().findFirst().orElse(null);
        if (worst != null && worst.conclusion() == Conclusion.FAILED) {
            throw new JudgedFailure(Report.of(result).describe(worst), /* inconclusive= */ false);
        }
        if (!result.verdicts().isEmpty()) {
            // The scenario's checks were judged over all the time that has passed.
            apiServer(context).claimSpan();
        }
        List<Diagnostic> gaps = openGaps(context);
        if (!gaps.isEmpty()) {
            throw new JudgedFailure(GapReport.forTest(gaps, "this test"), /* inconclusive= */ true);
        }
        if (worst != null) {
            throw new JudgedFailure(Report.of(result).describe(worst), /* inconclusive= */ true);
        }
        result.warnings().stream()
                .filter(warned::add)
                .forEach(warning ->
                        System.err.println(Style.safe(name(context) + ", seed " + seed + ": warning: " + warning)));
    }

    /** A test in Java may have asked about anything. */
    private static List<Diagnostic> openGaps(ExtensionContext context) {
        return apiServer(context).exclusively(() -> new Bearing(play(context).simulation()).on(Topic.EVERYTHING));
    }

    private void explainingFailure(Executable work, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        try {
            work.execute();
        } catch (TestAbortedException skipped) {
            throw skipped;
        } catch (AssertionError failure) {
            throw withReplayHint(failure, message(failure, call.getExecutable(), context));
        } catch (Exception error) {
            throw new IllegalStateException(message(error, call.getExecutable(), context), error);
        }
    }

    /** It takes the failure's place and does not wrap it, since build tools would print the long message twice. */
    private static AssertionFailedError withReplayHint(AssertionError failure, String message) {
        AssertionFailedError withReplayHint =
                failure instanceof AssertionFailedError values && values.isExpectedDefined() && values.isActualDefined()
                        ? new AssertionFailedError(
                                message,
                                values.getExpected().getEphemeralValue(),
                                values.getActual().getEphemeralValue(),
                                failure.getCause())
                        : new AssertionFailedError(message, failure.getCause());
        withReplayHint.setStackTrace(failure.getStackTrace());
        Arrays.stream(failure.getSuppressed()).forEach(withReplayHint::addSuppressed);
        return withReplayHint;
    }

    private static String name(ExtensionContext context) {
        return context.getRequiredTestClass().getSimpleName() + "."
                + context.getRequiredTestMethod().getName();
    }

    /** What the test said, the gaps that may be to blame, the seed, and the page. */
    private String message(Throwable failure, Method method, ExtensionContext context) {
        String said = failure instanceof AssertionError ? String.valueOf(failure.getMessage()) : failure.toString();
        List<Diagnostic> gaps = failure instanceof JudgedFailure ? List.of() : openGaps(context);
        String text = said.stripTrailing() + (gaps.isEmpty() ? "" : "\n\n" + GapReport.forTest(gaps, "this test"));
        boolean inconclusive = failure instanceof JudgedFailure judged ? judged.isInconclusive() : !gaps.isEmpty();
        return text
                + epilogue(context)
                + page(inconclusive ? Conclusion.INCONCLUSIVE : Conclusion.FAILED, text, method, context);
    }

    /** A test that fails for each of thousands of seeds must not fill the disk. */
    private String page(Conclusion conclusion, String failure, Method method, ExtensionContext context) {
        Run run = run(context);
        AtomicInteger pages = store(context.getParent().orElse(context))
                .getOrComputeIfAbsent(AtomicInteger.class, type -> new AtomicInteger(), AtomicInteger.class);
        if (pages.incrementAndGet() > MAX_PAGES) {
            return "";
        }
        return "\n"
                + apiServer(context)
                        .exclusively(() -> FailurePage.write(
                                name(context),
                                context.getUniqueId() + method.getName(),
                                run.recording(),
                                run.play()::stop,
                                conclusion,
                                failure));
    }

    private String epilogue(ExtensionContext context) {
        if (apiServer(context).isStarted()) {
            return "\n\nThis was seed " + seed + ", which does not decide what a client outside the simulation does.";
        }
        return "\n\nThis was seed " + seed + ". Replay it with -D" + ReplaySeed.PROPERTY + "=" + seed + ", or with "
                + ReplaySeed.VARIABLE + "=" + seed + " in the environment.";
    }

    private static LazyApiServer apiServer(ExtensionContext context) {
        return store(context)
                .getOrComputeIfAbsent(LazyApiServer.class, type -> new LazyApiServer(), LazyApiServer.class);
    }

    private static Run run(ExtensionContext context) {
        Run run = store(context).get(Run.class, Run.class);
        if (run == null) {
            throw new ParameterResolutionException("this run has no simulation: it is not built yet, or failed to be");
        }
        return run;
    }

    private static Play play(ExtensionContext context) {
        return run(context).play();
    }

    private static ExtensionContext.Store store(ExtensionContext context) {
        return context.getStore(ExtensionContext.Namespace.create(SeedRun.class));
    }
}
