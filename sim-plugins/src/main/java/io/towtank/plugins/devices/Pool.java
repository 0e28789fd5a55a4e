package io.towtank.plugins.devices;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The devices of a pool's highest generation, among the slices that reach one node.
 *
 * @param duplicate the name of a device that is listed twice, which makes the pool invalid
 */
record Pool(
        String driver,
        String name,
        List<Device> devices,
        boolean isIncomplete,
        @Nullable String duplicate) {
    static List<Pool> gather(List<Slice> slices) {
        Map<List<String>, List<Slice>> byPool = new LinkedHashMap<>();
        slices.forEach(slice -> byPool.computeIfAbsent(List.of(slice.driver, slice.pool), unseen -> new ArrayList<>())
                .add(slice));
        return byPool.values().stream().map(Pool::of).toList();
    }

    private static Pool of(List<Slice> slices) {
        long generation =
                slices.stream().mapToLong(slice -> slice.generation).max().orElseThrow();
        slices.removeIf(slice -> slice.generation != generation);
        List<Device> devices =
                slices.stream().flatMap(slice -> slice.devices.stream()).toList();
        Set<String> names = new HashSet<>();
        String duplicate = devices.stream()
                .map(device -> device.id.name())
                .filter(name -> !names.add(name))
                .findFirst()
                .orElse(null);
        Slice first = slices.get(0);
        boolean incomplete = first.spec.object("pool").number("resourceSliceCount", 0) != slices.size();
        return new Pool(first.driver, first.pool, devices, incomplete, duplicate);
    }

    @Override
    public String toString() {
        return driver + "/" + name;
    }
}
