package io.towtank.plugins.devices;

import io.towtank.core.model.Fields;
import io.towtank.plugins.devices.cel.DeviceSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One search for the devices of a pod's claims on one node. It takes the first fit, and backtracks across requests and
 * claims. Unlike upstream's, it tries each set of devices for a request in one order only.
 */
final class Search {
    /** This stands for upstream's timeout of 10 s. */
    private static final int MAX_STEPS = 200_000;

    private final List<List<Demand>> requests;
    private final List<Pool> pools;
    private final Predicate<DeviceId> isTaken;
    private final List<Device> devices = new ArrayList<>();
    private final List<Grant> grants = new ArrayList<>();
    private @Nullable Pool firstInvalid;
    private int steps;

    /** The requests are those of all claims, in order, each with its choices. */
    Search(List<List<Demand>> requests, List<Pool> pools, Predicate<DeviceId> isTaken) {
        this.requests = requests;
        this.pools = pools;
        this.isTaken = isTaken;
        for (Pool pool : pools) {
            if (pool.duplicate() != null) {
                firstInvalid = pool;
                break;
            }
            devices.addAll(pool.devices());
        }
    }

    /** Returns null if the claims cannot be allocated. */
    @Nullable
    List<Grant> run() {
        checkClaimSizes();
        return meet(0) ? grants : null;
    }

    private void checkClaimSizes() {
        long size = 0;
        for (int i = 0; i < requests.size(); i++) {
            long fewest = Integer.MAX_VALUE;
            for (Demand choice : requests.get(i)) {
                fewest = Math.min(
                        fewest,
                        choice.request().wantsAll()
                                ? allFor(choice).size()
                                : choice.request().count());
            }
            size += fewest;
            Demand demand = requests.get(i).get(0);
            if (i + 1 == requests.size()
                    || !sameClaim(demand, requests.get(i + 1).get(0))) {
                if (size > Claims.MAX_DEVICES) {
                    throw new AllocationException(Demand.describe(demand.claim()) + ": number of requested devices "
                            + size + " exceeds the claim limit of " + Claims.MAX_DEVICES);
                }
                size = 0;
            }
        }
    }

    private List<Device> allFor(Demand demand) {
        List<Device> selected = new ArrayList<>();
        for (Pool pool : pools) {
            if (pool.isIncomplete() || pool.duplicate() != null) {
                throw demand.error("asks for all devices, but resource pool " + pool + " is currently "
                        + (pool.isIncomplete() ? "being updated" : "invalid"));
            }
            pool.devices().stream().filter(demand::selects).forEach(selected::add);
        }
        return selected;
    }

    /** Meets the request at that position and all that follow, or leaves the grants as they were. */
    private boolean meet(int position) {
        if (position == requests.size()) {
            return true;
        }
        for (Demand choice : requests.get(position)) {
            long room = Claims.MAX_DEVICES
                    - grants.stream()
                            .filter(grant -> sameClaim(grant.demand(), choice))
                            .count();
            long count = choice.request().count();
            if (choice.request().wantsAll()
                    ? takeAll(position, choice, room)
                    : count <= room && take(position, choice, count, 0)) {
                return true;
            }
        }
        return false;
    }

    private boolean takeAll(int position, Demand demand, long room) {
        List<Device> all = allFor(demand);
        int before = grants.size();
        boolean possible = !all.isEmpty() && all.size() <= room;
        for (int i = 0; possible && i < all.size(); i++) {
            Device device = all.get(i);
            possible = isFree(device, demand);
            if (possible && !meetsConstraints(device, demand)) {
                throw demand.error(
                        "cannot add device " + device.id + " because a claim constraint would not be satisfied");
            }
            grants.add(new Grant(demand, device));
        }
        if (possible && meet(position + 1)) {
            return true;
        }
        grants.subList(before, grants.size()).clear();
        return false;
    }

    private boolean take(int position, Demand demand, long count, int from) {
        if (count == 0) {
            return meet(position + 1);
        }
        if (++steps > MAX_STEPS) {
            throw new AllocationException("timed out trying to allocate devices", true);
        }
        boolean hopeful = count == 1 || mayHave(demand, count, from);
        for (int i = from; hopeful && i < devices.size(); i++) {
            Device device = devices.get(i);
            if (isFree(device, demand) && demand.selects(device) && meetsConstraints(device, demand)) {
                grants.add(new Grant(demand, device));
                if (take(position, demand, count - 1, i + 1)) {
                    return true;
                }
                grants.remove(grants.size() - 1);
            }
        }
        if (firstInvalid != null) {
            throw new AllocationException(
                    "pool " + firstInvalid.name() + " is invalid: duplicate device name " + firstInvalid.duplicate());
        }
        return false;
    }

    /** False if too few devices are left, and no selector fails on any, so that trying them would show nothing. */
    private boolean mayHave(Demand demand, long count, int from) {
        long found = 0;
        for (int i = from; i < devices.size() && found < count; i++) {
            Device device = devices.get(i);
            if (isFree(device, demand)) {
                DeviceSelector.Outcome outcome = demand.test(device);
                if (outcome.error() != null) {
                    return true;
                }
                found += outcome.matches() && meetsConstraints(device, demand) ? 1 : 0;
            }
        }
        return found == count;
    }

    /** With admin access a device may be taken, but no claim gets a device twice. */
    private boolean isFree(Device device, Demand demand) {
        boolean admin = demand.request().hasAdminAccess();
        if (!admin && isTaken.test(device.id)) {
            return false;
        }
        for (Grant grant : grants) {
            if (grant.device().equals(device) && (!admin || sameClaim(grant.demand(), demand))) {
                return false;
            }
        }
        return true;
    }

    private boolean meetsConstraints(Device device, Demand demand) {
        for (Fields constraint : demand.claim().spec().object("devices").objects("constraints")) {
            String name = constraint.string("matchAttribute");
            if (name == null || !demand.request().isCoveredBy(constraint)) {
                continue;
            }
            Object value = device.attribute(name);
            if (value == null) {
                return false;
            }
            for (Grant grant : grants) {
                if (sameClaim(grant.demand(), demand)
                        && grant.demand().request().isCoveredBy(constraint)
                        && !value.equals(grant.device().attribute(name))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean sameClaim(Demand first, Demand second) {
        return first.claim().key().equals(second.claim().key());
    }
}
