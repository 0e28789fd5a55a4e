package io.towtank.core.scheduler;

import io.towtank.core.actor.EventRecorder;
import io.towtank.core.model.BadInputException;
import io.towtank.core.scheduler.ProfileConfig.Enabled;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The plugins of one profile, made and sorted into their extension points. */
final class Profile {
    /** A plugin at one extension point. */
    record Slot<P extends Plugin>(Member member, P plugin, int weight) {
        String name() {
            return member.name();
        }
    }

    /** A filter plugin, and which of its two halves are enabled. */
    record FilterSlot(Member member, FilterPlugin plugin, boolean preFilters, boolean filters) {}

    final ProfileConfig config;
    final EventRecorder events;
    final List<Slot<PreEnqueuePlugin>> preEnqueue;
    final List<FilterSlot> filter = new ArrayList<>();
    final List<Slot<PostFilterPlugin>> postFilter;
    final List<Slot<ScorePlugin>> score;
    final List<Slot<ReservePlugin>> reserve;
    final List<Slot<PermitPlugin>> permit;
    final List<Slot<PreBindPlugin>> preBind;
    final List<Slot<PostBindPlugin>> postBind;
    final List<Slot<BindPlugin>> bind;
    final Memos memos = new Memos();

    private final Map<String, Member> members = new LinkedHashMap<>();

    Profile(ProfileConfig config, Host host) {
        if (config.makers().isEmpty()) {
            throw new BadInputException(
                    "the scheduler has no plugins: add io.towtank:sim-plugins to the class path, or leave the"
                            + " scheduler out of the components");
        }
        this.config = config;
        events = host.context().events(config.name());
        config.makers()
                .forEach((name, maker) -> members.put(name, new Member(name, maker.apply(host.handle(name, events)))));
        preEnqueue = slots(Point.PRE_ENQUEUE, PreEnqueuePlugin.class);
        postFilter = slots(Point.POST_FILTER, PostFilterPlugin.class);
        score = slots(Point.SCORE, ScorePlugin.class);
        reserve = slots(Point.RESERVE, ReservePlugin.class);
        permit = slots(Point.PERMIT, PermitPlugin.class);
        preBind = slots(Point.PRE_BIND, PreBindPlugin.class);
        bind = slots(Point.BIND, BindPlugin.class);
        postBind = slots(Point.POST_BIND, PostBindPlugin.class);
        List<Member> preFilters = membersAt(Point.PRE_FILTER);
        List<Member> filters = membersAt(Point.FILTER);
        Set<Member> either = new LinkedHashSet<>(filters);
        either.addAll(preFilters);
        either.forEach(member -> filter.add(new FilterSlot(
                member, (FilterPlugin) member.plugin(), preFilters.contains(member), filters.contains(member))));
        warnOfHalves(filters, preFilters, Point.PRE_FILTER, host);
        warnOfHalves(membersAt(Point.SCORE), membersAt(Point.PRE_SCORE), Point.PRE_SCORE, host);
    }

    /** The one plugin that orders the queue. Only a profile that schedules needs it, and a bind plugin. */
    Slot<QueueSortPlugin> queueSort() {
        List<Slot<QueueSortPlugin>> sorts = slots(Point.QUEUE_SORT, QueueSortPlugin.class);
        if (sorts.size() != 1 || bind.isEmpty()) {
            throw config.source()
                    .error("the profile " + config.name()
                            + " needs exactly one queueSort plugin and at least one bind plugin, but has "
                            + sorts.size() + " and " + bind.size() + "; the stock ones are in io.towtank:sim-plugins");
        }
        return sorts.get(0);
    }

    Member member(String name) {
        return Objects.requireNonNull(members.get(name), name);
    }

    /** The plugin of that name, if this profile has one. */
    List<Member> membersNamed(String name) {
        return members.containsKey(name) ? List.of(member(name)) : List.of();
    }

    private void warnOfHalves(List<Member> main, List<Member> prepared, Point pre, Host host) {
        for (Member member : main) {
            if (!prepared.contains(member)) {
                host.context()
                        .warn("the profile " + config.name() + " runs " + member.name() + " without its " + pre.field
                                + ": here the plugin works all the same, but the real one may fail");
            }
        }
    }

    private List<Member> membersAt(Point point) {
        List<Member> found = new ArrayList<>();
        enabledAt(point).forEach(each -> found.add(member(each.name())));
        return found;
    }

    private <P extends Plugin> List<Slot<P>> slots(Point point, Class<P> type) {
        List<Slot<P>> slots = new ArrayList<>();
        for (Enabled each : enabledAt(point)) {
            Member member = member(each.name());
            slots.add(new Slot<>(member, type.cast(member.plugin()), each.weight()));
        }
        return slots;
    }

    private List<Enabled> enabledAt(Point point) {
        List<Enabled> enabled =
                config.at(point, name -> point.type.isInstance(member(name).plugin()));
        // Behind the stock plugins, a user's order or binder would never act.
        if (point == Point.BIND) {
            enabled.sort(Comparator.comparing(each -> !each.implicit()));
        } else if (point == Point.QUEUE_SORT
                && enabled.size() > 1
                && enabled.get(1).implicit()) {
            enabled.remove(0);
        }
        return enabled;
    }
}
