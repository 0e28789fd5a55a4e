package io.towtank.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The extended resources that count as GPUs. */
public final class Gpus {
    public static final List<String> RESOURCES =
            List.of("nvidia.com/gpu", "habana.ai/gaudi", "amd.com/gpu", "microsoft.com/directx");

    private Gpus() {}

    /** The first of them that is among those resources. */
    public static @Nullable String resourceIn(Resources resources) {
        if (!resources.otherNames().isEmpty()) {
            for (String name : RESOURCES) {
                if (resources.get(name) > 0) {
                    return name;
                }
            }
        }
        return null;
    }

    public static long count(Resources resources) {
        String name = resourceIn(resources);
        return name == null ? 0 : resources.get(name);
    }
}
