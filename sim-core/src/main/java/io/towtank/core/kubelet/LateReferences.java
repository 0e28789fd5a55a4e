package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.WorkloadTemplate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reports references that appear after time 0 to objects that are missing. Those of time 0 are assumed to exist. */
final class LateReferences {
    static final Gap MISSING = Gap.hindrance(
            "missing-reference",
            "After time 0, a workload comes to refer to a ConfigMap, Secret or ServiceAccount that is not in the input.");

    private final ActorContext world;
    private final ApiServer server;
    private final boolean kubeletWaits;
    private final Kind<?> accounts;
    private final Set<Key<?>> fromTheStart = new HashSet<>();

    private LateReferences(Setup setup, boolean kubeletWaits) {
        this.world = setup.world();
        this.server = setup.server();
        this.kubeletWaits = kubeletWaits;
        this.accounts = server.kind("v1", "ServiceAccount");
    }

    /** @param kubeletWaits whether pods wait for their ConfigMaps and Secrets, which leaves only ServiceAccounts */
    static void watch(Setup setup, boolean kubeletWaits) {
        LateReferences references = new LateReferences(setup, kubeletWaits);
        ApiServer server = setup.server();
        WorkloadTemplate.KINDS.forEach(kind -> server.list(kind).forEach(references::look));
        server.list(Kind.POD).forEach(references::look);
        setup.journal().subscribe(entry -> {
            if (entry instanceof Change change
                    && !change.removed()
                    && (change.before() == null
                            || change.before().meta().generation()
                                    != change.object().meta().generation())) {
                references.look(change.object());
            }
        });
    }

    private void look(ApiObject object) {
        WorkloadTemplate template = WorkloadTemplate.of(object);
        for (Key<?> key : template == null ? List.<Key<?>>of() : references(template)) {
            if (world.now() == world.startTime()) {
                fromTheStart.add(key);
            } else if (!fromTheStart.contains(key) && server.get(key) == null) {
                String text = "it comes to refer to the " + key.kind().name() + " " + key.name()
                        + ", which is not in the input; its pods start here, and would not if that is really missing";
                world.report(MISSING.about(object.key(), text).unless(() -> server.get(key) != null));
            }
        }
    }

    private List<Key<?>> references(WorkloadTemplate template) {
        String namespace = template.workload().namespace();
        List<Key<?>> keys = new ArrayList<>();
        String account = template.spec().string("serviceAccountName", "");
        if (!account.isEmpty() && !account.equals("default")) {
            keys.add(accounts.key(namespace, account));
        }
        if (!kubeletWaits) {
            template.spec().objects("volumes").forEach(each -> keys.addAll(MissingConfigs.ofVolume(namespace, each)));
            for (Fields container : template.containers()) {
                keys.addAll(MissingConfigs.ofVariables(namespace, container));
            }
        }
        return keys;
    }
}
