package io.towtank.core.scheduler;

import java.util.List;

/** Why a pod does not fit a node: the first plugin that refused it, and that plugin's reasons. */
public record PluginRejection(String plugin, List<String> reasons) {}
