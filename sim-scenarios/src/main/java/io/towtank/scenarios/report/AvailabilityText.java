package io.towtank.scenarios.report;

import io.towtank.core.api.rules.Columns;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Availability;
import io.towtank.core.availability.Outage;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.targets.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Describes what was down or short of pods in a run, for how long, and why. */
record AvailabilityText(Result result, Style style, Shortfalls shortfalls, PodWaits waits) {
    private static final int MAX_SHOWN = 8;
    private static final int LONGEST_REASON = 160;
    private static final Duration MIN_SHORT_TIME = Duration.ofSeconds(1);
    private static final double MIN_UNSERVED = 0.001;

    AvailabilityText(Result result, Style style) {
        this(result, style, new Shortfalls(result.simulation()), new PodWaits(result.simulation()));
    }

    String render(boolean everything) {
        List<Account> accounts = result.availability();
        boolean couldServe =
                result.simulation().isRunning("kubelet") || accounts.stream().anyMatch(Account::hasServed);
        if (accounts.isEmpty() || !couldServe) {
            return "";
        }
        List<Account> troubled = accounts.stream()
                .filter(this::isWorthTelling)
                .sorted(Comparator.comparing(AvailabilityText::neverServed)
                        .thenComparing(Account::downtime)
                        .thenComparing(Account::unservedCpu)
                        .thenComparing(Account::shortTime)
                        .reversed())
                .toList();
        if (troubled.isEmpty()) {
            return "Nothing was down or short of pods.\n";
        }
        int shown = everything ? troubled.size() : Math.min(troubled.size(), MAX_SHOWN);
        StringBuilder text = new StringBuilder();
        for (Account account : troubled.subList(0, shown)) {
            text.append(style.bold(account.name()) + " " + String.join("; ", facts(account)) + "\n");
            reasons(account).forEach(reason -> text.append("  " + Style.safe(cut(reason)) + "\n"));
        }
        int more = troubled.size() - shown;
        return text + (more == 0 ? "" : style.faint("... and " + more + " more (--all lists them)") + "\n");
    }

    /** A Service that was only short of pods, or whose pods never served, would repeat its workloads. */
    private boolean isWorthTelling(Account account) {
        return account.key().kind().equals(Kind.SERVICE)
                ? !account.outages().isEmpty()
                        || (neverServed(account) && pods(account).isEmpty())
                : !facts(account).isEmpty();
    }

    private static boolean neverServed(Account account) {
        return account.wanted() > 0 && !account.hasServed();
    }

    private static boolean wasShort(Account account) {
        return account.shortTime().minus(account.downtime()).compareTo(MIN_SHORT_TIME) >= 0;
    }

    static List<String> facts(Account account) {
        List<String> facts = new ArrayList<>();
        int outages = account.outages().size();
        if (outages > 0) {
            facts.add("was down for " + span(account.downtime()) + (outages > 1 ? " in " + outages + " outages" : ""));
        }
        if (wasShort(account)) {
            facts.add("was short of pods for " + span(account.shortTime())
                    + (outages > 0 ? "" : ", with " + account.lowest() + " serving at the lowest"));
        }
        if (neverServed(account)) {
            facts.add("never served");
        } else if (account.serving() < account.wanted()) {
            facts.add("ends with " + account.serving() + " of " + account.wanted() + " pods serving");
        }
        if (account.unservedCpu() >= MIN_UNSERVED) {
            facts.add(String.format(Locale.ROOT, "left %.1f%% of its load unserved", 100 * account.unservedCpu()));
        }
        return facts;
    }

    private List<String> reasons(Account account) {
        List<String> reasons = new ArrayList<>();
        account.outages().stream()
                .max(Comparator.comparing(Outage::length))
                .map(longest -> (account.outages().size() > 1 ? "the longest " : "") + description(longest.cause()))
                .or(() ->
                        account.firstLoss().filter(loss -> wasShort(account)).map(loss -> "first " + description(loss)))
                .ifPresent(reasons::add);
        if (account.serving() < account.wanted()) {
            reasons.add("at the end, " + obstacle(account));
        }
        if (account.unservedCpu() >= MIN_UNSERVED && account.hasServed() && reasons.isEmpty()) {
            reasons.add(
                    "the load was more than the CPU that its serving pods get, within their limits and on their nodes");
        }
        return reasons;
    }

    private String description(Entry entry) {
        return "at " + Timeline.span(entry.time() - result.simulation().world().startTime()) + ", "
                + Shortfalls.describe(entry);
    }

    private String whyPodsAreMissing(Account account) {
        List<String> causes =
                result.simulation().server().get(account.key()) == null ? List.of() : shortfalls.of(account.key());
        return causes.isEmpty() ? "the missing pods do not exist" : causes.get(0);
    }

    private String obstacle(Account account) {
        Availability availability = result.simulation().availability();
        return pods(account).stream()
                .filter(pod -> !availability.serves(pod))
                .max(Comparator.comparing(Pod::isActive))
                .map(pod -> Names.of(pod.key()) + " " + state(pod))
                .orElseGet(() -> account.key().kind().equals(Kind.SERVICE) && account.serving() == 0
                        ? "its selector matches no pod"
                        : whyPodsAreMissing(account));
    }

    private String state(Pod pod) {
        if (!pod.isFinished() && result.simulation().availability().nodeLossOf(pod) != null) {
            return (pod.isTerminating() ? "is Terminating on " : "is on ") + pod.nodeName() + ", which is down";
        }
        Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
        String status = Columns.status(pod);
        return "is " + (status.equals("Running") ? "not Ready" : status)
                + (pod.isBound()
                        ? waits.of(pod).map(wait -> ": " + wait).orElse(EntryDescription.containerProblem(pod))
                        : "")
                + (scheduled == null || scheduled.message().isEmpty() ? "" : ": " + scheduled.message());
    }

    private List<Pod> pods(Account account) {
        return result.simulation().availability().podsOf(account.key());
    }

    private static String cut(String text) {
        return text.length() > LONGEST_REASON ? text.substring(0, LONGEST_REASON) + "..." : text;
    }

    private static String span(Duration span) {
        return Timeline.span(span.toNanos());
    }
}
