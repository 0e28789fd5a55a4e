/**
 * kube-scheduler's framework: its extension points, queue, cache and cycles. All policy lies in plugins.
 *
 * <p>To write a plugin, begin at {@link io.towtank.core.scheduler.PluginFactory}. A plugin implements one interface for
 * each extension point at which it acts, such as {@link io.towtank.core.scheduler.FilterPlugin}, and reads the cluster
 * through its {@link io.towtank.core.scheduler.Handle}. {@link io.towtank.core.scheduler.DecisionListener} hears of the
 * attempts, and {@link io.towtank.core.scheduler.Sandbox} runs the filters on a cluster of your own.
 *
 * <p>To read the code, begin at {@code Scheduler}, which feeds the {@code Cluster} and the {@code SchedulingQueue} from
 * its views. {@code SchedulingCycle} tries one pod: {@code NodeSearch} filters, {@code Ranking} scores, and then {@code
 * BindingCycle} binds it, or {@code FailureHandler} puts it among the {@code UnschedulablePods}. {@code
 * SchedulerConfig} and {@code ProfileReader} read the configuration. The {@code EquivalenceCache} is only for speed, and so
 * are {@link io.towtank.core.scheduler.Peers}, by which one node is filtered or scored for many.
 */
@NullMarked
package io.towtank.core.scheduler;

import org.jspecify.annotations.NullMarked;
