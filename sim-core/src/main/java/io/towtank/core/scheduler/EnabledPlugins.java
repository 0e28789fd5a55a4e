package io.towtank.core.scheduler;

import java.util.List;

/** A service that tells which plugins the scheduler's profiles run. */
public final class EnabledPlugins {
    private final List<ProfileConfig> profiles;

    EnabledPlugins(List<ProfileConfig> profiles) {
        this.profiles = profiles;
    }

    public boolean has(String schedulerName, String plugin) {
        return profiles.stream()
                .anyMatch(profile ->
                        profile.name().equals(schedulerName) && profile.makers().containsKey(plugin));
    }
}
