package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.references.PodReferences;
import io.towtank.core.api.references.References;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.WorkloadTemplate;
import java.util.ArrayList;
import java.util.List;

/** Reports references that appear after time 0 to a kind of which the input shows no object. */
final class LateReferences {
    static final Gap MISSING = Gap.hindrance(
            "missing-reference",
            "After time 0, a workload comes to refer to a ConfigMap, Secret or ServiceAccount, and the input shows no object of that kind.");

    private final ActorContext world;
    private final ApiServer server;
    private final boolean kubeletWaits;
    private final References references;

    private LateReferences(Setup setup, boolean kubeletWaits) {
        this.world = setup.world();
        this.server = setup.server();
        this.kubeletWaits = kubeletWaits;
        this.references = world.service(References.class);
    }

    /** @param kubeletWaits whether the input shows all ConfigMaps and Secrets, which leaves only ServiceAccounts */
    static void watch(Setup setup, boolean kubeletWaits) {
        LateReferences references = new LateReferences(setup, kubeletWaits);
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
            if (references.presence(key) == References.Presence.UNKNOWN) {
                String text = "it comes to refer to the " + key.kind().name() + " " + key.name()
                        + ", which is not in the input; its pods start here, and would not if that is really missing";
                world.report(MISSING.about(object.key(), text).unless(() -> server.get(key) != null));
            }
        }
    }

    private List<Key<?>> references(WorkloadTemplate template) {
        String namespace = template.workload().namespace();
        List<Key<?>> keys = new ArrayList<>();
        if (!kubeletWaits) {
            PodReferences.configs(namespace, template.spec()).forEach(need -> keys.add(need.object()));
        }
        Key<?> account = PodReferences.serviceAccount(namespace, template.spec());
        if (account != null) {
            keys.add(account);
        }
        return keys;
    }
}
