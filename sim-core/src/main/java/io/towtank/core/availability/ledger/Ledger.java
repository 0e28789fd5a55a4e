package io.towtank.core.availability.ledger;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Availability;
import io.towtank.core.availability.Workloads;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Journal;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies each change in the journal, and each failure of a machine, to the accounts that it affects. */
public final class Ledger implements Availability {

    private final EventLoop loop;
    private final ApiServer server;
    private final Kinds kinds;
    private final CpuLoadIndex loads;
    private final Map<Key<?>, TrackedAccount> accounts = new LinkedHashMap<>();
    private final Map<Key<?>, TrackedPod> pods = new HashMap<>();
    private final Hosts hosts = new Hosts(this::recount);
    private final Map<String, ServiceIndex> namespaces = new LinkedHashMap<>();
    private final List<Consumer<Account>> listeners = new ArrayList<>();

    /** The accounts whose counts the current journal entry has changed. */
    private List<TrackedAccount> touched = new ArrayList<>();

    /** Must be made before the first object is stored. */
    public Ledger(EventLoop loop, ApiServer server, Kinds kinds, Journal journal) {
        this.kinds = kinds;
        this.loop = loop;
        this.server = server;
        this.loads = new CpuLoadIndex(loop);
        journal.subscribe(this::observe);
    }

    /** Marks the machine as failed or hung. The caller must then journal the failure, which updates the accounts. */
    public void machineDied(String node) {
        hosts.died(node);
    }

    /** As {@link #machineDied}. After a restart, a pod serves only once the kubelet has reported on it again. */
    public void machineReturned(String node, boolean restarted) {
        hosts.returned(node, restarted);
    }

    /** Whether none of a Service's pods serves, while the API still shows one as Ready on a machine that has died. */
    public boolean hasOnlyDeadEndpoints(Key<?> service) {
        TrackedAccount account = accounts.get(service);
        return account != null
                && account.serving() == 0
                && account.pods()
                        .anyMatch(
                                tracked -> tracked.active && tracked.pod.isReady() && nodeLossOf(tracked.pod) != null);
    }

    /** Says which CPU loads fall on a pod from now on. */
    public void setLoads(Function<Pod, List<CpuLoad.Share>> sharesOf) {
        loads.replace(sharesOf, accounts.values());
    }

    /**
     * Adds up a figure over the workloads that have a pod or a template with such labels.
     *
     * @param namespace empty for all
     */
    public int sumOverWorkloads(String namespace, Selector selector, WorkloadFigure figure) {
        Set<TrackedWorkload> workloads = new LinkedHashSet<>();
        for (ServiceIndex index : namespace.isEmpty() ? namespaces.values() : List.of(namespace(namespace))) {
            for (LabelGroup group : index.matching(selector)) {
                workloads.addAll(group.templateOf);
                group.pods.forEach(tracked -> workloads.add(tracked.workload));
            }
        }
        int sum = 0;
        for (TrackedWorkload workload : workloads) {
            TrackedPod member = workload.members.first();
            Pod sample = member == null ? workload.templatePod() : member.pod;
            sum += sample == null ? 0 : figure.of(workload.key(), sample, workload.countWanted());
        }
        return sum;
    }

    private void observe(Entry entry) {
        if (entry instanceof Change change) {
            if (change.object() instanceof Pod pod) {
                podChanged(pod, change.removed());
            } else if (change.object() instanceof Node node) {
                hosts.nodeChanged(node, change);
            } else if (change.object() instanceof Unstructured object) {
                objectChanged(object, change);
            }
        }
        hosts.attributeLossesTo(entry);
        post(entry);
    }

    private void podChanged(Pod pod, boolean removed) {
        TrackedPod tracked = pods.get(pod.key());
        Pod before = tracked == null ? null : tracked.pod;
        if (tracked == null) {
            tracked = new TrackedPod(pod, workload(Workloads.of(server, pod)), groupOf(pod));
            pods.put(pod.key(), tracked);
            enter(tracked);
        } else {
            tracked.stale = tracked.stale && pod.status().equals(tracked.pod.status());
            boolean moved = !pod.labels().equals(tracked.pod.labels())
                    || !pod.meta().owners().equals(tracked.pod.meta().owners());
            boolean newSpec = !pod.specFields().equals(tracked.pod.specFields()) || Resizes.areReported(pod);
            tracked.pod = pod;
            if (moved) {
                move(tracked);
            } else if (newSpec) {
                loads.tie(tracked);
            }
        }
        if (pod.isBound() && (before == null || !before.isBound())) {
            hosts.bind(tracked);
        }
        if (removed) {
            pods.remove(pod.key());
            leave(tracked);
            hosts.remove(tracked);
        } else {
            recount(tracked);
        }
    }

    private void move(TrackedPod tracked) {
        leave(tracked);
        tracked.join(workload(Workloads.of(server, tracked.pod)), groupOf(tracked.pod));
        enter(tracked);
        recount(tracked);
    }

    private void enter(TrackedPod tracked) {

        loads.tie(tracked);
        touch(tracked.workload);
    }

    private void leave(TrackedPod tracked) {
        count(tracked, false, false);
        tracked.leave();
        touch(tracked.workload);
        namespace(tracked.pod.namespace()).dropIfEmpty(tracked.group);
    }

    private void recount(TrackedPod tracked) {
        Pod pod = tracked.pod;
        boolean active = pod.isActive() && !tracked.isDone();
        count(tracked, active && pod.isReady() && !tracked.stale && tracked.host != null && tracked.host.lives, active);
    }

    private void count(TrackedPod tracked, boolean serves, boolean active) {
        int moreServing = Boolean.compare(serves, tracked.serves);
        int moreActive = Boolean.compare(active, tracked.active);
        if (moreServing == 0 && moreActive == 0) {
            return;
        }
        tracked.serves = serves;
        tracked.active = active;
        TrackedWorkload workload = tracked.workload;
        workload.servingPods += moreServing;
        workload.activePods += moreActive;
        loads.addServing(tracked, moreServing);
        tracked.group.addPods(moreServing, moreActive);
        if (moreActive != 0) {
            workload.lostPod = !active && (tracked.isDisrupted() || tracked.wasKilled());
        }
        touch(workload);
        for (int i = 0; i < tracked.group.services.size(); i++) {
            touch(tracked.group.services.get(i));
        }
        if (moreServing < 0 && TrackedWorkload.isBatch(workload.key().kind()) && tracked.isDone()) {
            workload.startAfresh();
            tracked.group.services.forEach(TrackedAccount::startAfresh);
        }
    }

    private void objectChanged(Unstructured object, Change change) {
        Kind<?> kind = object.kind();
        Unstructured present = change.removed() ? null : object;
        if (kind.equals(Kind.SERVICE)) {
            serviceChanged(object, present == null || object.isTerminating());
        } else if (kind.equals(Kind.NAMESPACE)) {
            ServiceIndex namespace = namespace(object.name());
            if (namespace.terminating != (present == null || object.isTerminating())) {
                namespace.terminating = !namespace.terminating;
                namespace.accounts.forEach(this::touch);
                namespace.accounts.forEach(TrackedAccount::startAfresh);
            }
        } else if (WorkloadTemplate.KINDS.contains(kind)) {
            workloadChanged(object, present, change.before());
        } else if (accounts.get(object.key()) instanceof TrackedWorkload custom) {
            custom.see(present);
            touch(custom);
        }
    }

    private void serviceChanged(Unstructured service, boolean gone) {
        Labels selector = gone || service.spec().string("type", "").equals("ExternalName")
                ? Labels.NONE
                : service.spec().object("selector", Labels::of);
        ServiceIndex namespace = namespace(service.namespace());
        if (!selector.isEmpty() && !accounts.containsKey(service.key())) {
            open(new TrackedService(service.key(), namespace, loop));
        }
        if (accounts.get(service.key()) instanceof TrackedService account && !account.selector.equals(selector)) {
            boolean wasGone = account.selector.isEmpty();
            namespace.select(account, selector);
            if (wasGone) {
                account.startAfresh();
            }
            touch(account);
        }
    }

    private void workloadChanged(Unstructured object, @Nullable Unstructured present, @Nullable ApiObject before) {
        if (present != null && before != null && isStatusOfReplicated(before, present)) {
            return;
        }
        Key<?> top = Workloads.of(server, object);
        Key<?> former = before == null ? object.key() : Workloads.of(server, before);
        if (!former.equals(top) && accounts.get(former) instanceof TrackedWorkload left) {
            tell(left, object, null);
            left.members.toList().forEach(this::move);
        }
        tell(workload(top), object, present);
    }

    /** Only a Job and a DaemonSet say in their status how many pods they want. */
    private static boolean isStatusOfReplicated(ApiObject before, Unstructured after) {
        Meta old = before.meta();
        Meta meta = after.meta();
        return (after.kind().equals(Kind.REPLICA_SET)
                        || after.kind().equals(Kind.DEPLOYMENT)
                        || after.kind().equals(Kind.STATEFUL_SET))
                && old.generation() == meta.generation()
                && old.owners().equals(meta.owners())
                && old.annotations().equals(meta.annotations());
    }

    private void tell(TrackedWorkload workload, Unstructured object, @Nullable Unstructured present) {
        if (workload.key().equals(object.key())) {
            workload.see(present);
            touch(workload);
        } else if (object.kind().equals(Kind.JOB)) {
            workload.seeJob(object.name(), present);
            touch(workload);
        } else if (workload.isCustom() && workload.isControllerOf(object)) {
            workload.seePart(object, present, this::touch);
        }
    }

    private TrackedWorkload workload(Key<?> key) {
        if (accounts.get(key) instanceof TrackedWorkload known) {
            return known;
        }
        TrackedWorkload workload = new TrackedWorkload(key, namespace(key.namespace()), kinds, loop);
        if (!key.kind().equals(Kind.POD) && server.get(key) instanceof Unstructured object) {
            workload.see(object);
        }
        open(workload);
        return workload;
    }

    private void open(TrackedAccount account) {
        accounts.put(account.key(), account);
        account.inNamespace = namespace(account.key().namespace()).accounts.add(account);
    }

    private LabelGroup groupOf(Pod pod) {
        return namespace(pod.namespace()).group(pod.labels());
    }

    private ServiceIndex namespace(String name) {
        return namespaces.computeIfAbsent(name, absent -> new ServiceIndex());
    }

    private void touch(TrackedAccount account) {
        if (!account.touched) {
            account.touched = true;
            touched.add(account);
        }
    }

    /** Listeners are called after all accounts are up to date, and may add notes to the journal. */
    private void post(Entry cause) {
        if (touched.isEmpty()) {
            return;
        }
        for (int i = 0; i < touched.size(); i++) {
            if (touched.get(i) instanceof TrackedWorkload workload) {
                updateTemplate(workload);
            }
        }
        if (listeners.isEmpty()) {
            for (int i = 0; i < touched.size(); i++) {
                settle(touched.get(i), cause);
            }
            touched.clear();
            return;
        }
        List<TrackedAccount> changed = touched;
        touched = new ArrayList<>(2);
        changed.removeIf(account -> !settle(account, cause));
        for (int i = 0; i < listeners.size(); i++) {
            changed.forEach(listeners.get(i));
        }
    }

    /** Returns whether its counts have changed. */
    private boolean settle(TrackedAccount account, Entry cause) {
        account.touched = false;
        boolean changed = account.post(cause);
        forgetIfOver(account);
        return changed;
    }

    private void updateTemplate(TrackedWorkload workload) {
        LabelGroup before = workload.template;
        if (workload.templateIsNew) {
            workload.templateIsNew = false;
            Fields template = workload.podTemplate();
            workload.template = template == null
                    ? null
                    : workload.namespace().group(template.object("metadata").object("labels", Labels::of));
            loads.tieTemplate(workload);
        }
        LabelGroup after = workload.template;
        int wanted = after == null || workload.isCustom() ? 0 : workload.countWanted();
        if (Objects.equals(before, after) && wanted == workload.wantedInTemplate) {
            return;
        }
        if (after != null) {
            after.addTemplates(1, wanted);
            after.templateOf.add(workload);
            after.services.forEach(this::touch);
        }
        if (before != null) {
            before.addTemplates(-1, -workload.wantedInTemplate);
            before.templateOf.remove(workload);
            before.services.forEach(this::touch);
            workload.namespace().dropIfEmpty(before);
        }
        workload.wantedInTemplate = wanted;
    }

    /** A long trace has millions of pods and Jobs. A ReplicaSet's account is over when a Deployment adopts it. */
    private void forgetIfOver(TrackedAccount account) {
        if (account instanceof TrackedWorkload workload
                && workload.activePods == 0
                && workload.members.isEmpty()
                && !workload.hasObject()
                && List.of(Kind.POD, Kind.JOB, Kind.REPLICA_SET)
                        .contains(account.key().kind())
                && workload.outages().isEmpty()
                && workload.inNamespace != null) {
            accounts.remove(workload.key());
            workload.inNamespace.remove();
            workload.inNamespace = null;
        }
    }

    @Override
    public boolean serves(Pod pod) {
        TrackedPod tracked = pods.get(pod.key());
        return tracked != null && tracked.serves && tracked.pod.uid().equals(pod.uid());
    }

    @Override
    public @Nullable Entry nodeLossOf(Pod pod) {
        TrackedPod tracked = pods.get(pod.key());
        return tracked == null || !tracked.pod.uid().equals(pod.uid()) ? null : hosts.lossOf(pod.nodeName(), tracked);
    }

    @Override
    public @Nullable Account of(Key<?> subject) {
        return accounts.get(subject);
    }

    @Override
    public List<Account> accounts() {
        return List.copyOf(accounts.values());
    }

    @Override
    public List<Pod> podsOf(Key<?> subject) {
        TrackedAccount account = accounts.get(subject);
        return account == null
                ? List.of()
                : account.pods().map(tracked -> tracked.pod).toList();
    }

    @Override
    public double unservedCpu() {
        return loads.unservedShare();
    }

    @Override
    public void subscribe(Consumer<Account> listener) {
        listeners.add(listener);
    }
}
