package io.towtank.core.api.admission;

import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.kinds.PodDetails;
import io.towtank.core.api.kinds.ServiceDetails;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import org.jspecify.annotations.Nullable;

/**
 * Refuses what a real server would, in the fields that the simulation does not need. A change is held to it, since it is
 * meant for a real cluster. A scenario is not.
 */
public final class FullValidation implements AdmissionPlugin {
    private static final String SIZE = "spec.resources.requests.storage";

    private final NodePortAllocator nodePorts = new NodePortAllocator();

    @Override
    public void validate(ApiObject object, Request request) {
        Fields old = request.before() instanceof Unstructured before ? before.spec() : Fields.EMPTY;
        if (object instanceof Unstructured service && service.kind().equals(Kind.SERVICE)) {
            under("spec", () -> ServiceDetails.check(old, service.spec()));
            nodePorts.validate(object, request);
        } else if (object instanceof Unstructured claim && claim.kind().equals(Kind.PERSISTENT_VOLUME_CLAIM)) {
            if (request.before() instanceof Unstructured before) {
                checkResize(before, sizeOf(claim), request.server());
            } else {
                checkNewClaim(claim);
            }
        } else {
            Fields pod = podSpecOf(object);
            if (!pod.equals(podSpecOf(request.before()))) {
                under(podPathIn(object), () -> PodDetails.check(pod));
            }
        }
    }

    private static Fields podSpecOf(@Nullable ApiObject object) {
        WorkloadTemplate template = object == null ? null : WorkloadTemplate.of(object);
        return template == null ? Fields.EMPTY : template.spec();
    }

    private static String podPathIn(ApiObject object) {
        if (object instanceof Pod) {
            return "spec";
        }
        return object.kind().equals(Kind.CRON_JOB) ? "spec.jobTemplate.spec.template.spec" : "spec.template.spec";
    }

    private static void checkNewClaim(Unstructured claim) {
        if (sizeOf(claim).signum() <= 0) {
            throw invalid(SIZE, sizeOf(claim).toString(), "must be greater than zero");
        }
        String storageClass = claim.spec().string("storageClassName", "");
        if (!storageClass.isEmpty()) {
            NameRules.subdomain("spec.storageClassName", storageClass);
        }
    }

    /** A class that the input lacks may allow expansion, and may be why the claim is not bound here. */
    private static void checkResize(Unstructured before, Quantity size, ApiServer server) {
        int growth = size.compareTo(sizeOf(before));
        if (growth == 0) {
            return;
        }
        String className = StorageClasses.nameOf(before);
        Unstructured storageClass = server.get(Kind.STORAGE_CLASS.key(className));
        if (!before.status().string("phase", "").equals("Bound")) {
            if (growth < 0 || storageClass != null) {
                throw forbidden(
                        SIZE,
                        "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims");
            }
        } else if (growth < 0) {
            Quantity capacity =
                    Resources.quantities(before.status().object("capacity")).get("storage");
            if (capacity == null || size.compareTo(capacity) <= 0) {
                throw forbidden(SIZE, "field can not be less than status.capacity");
            }
        } else if (className.isEmpty()
                || (storageClass != null && !storageClass.body().bool("allowVolumeExpansion", false))) {
            throw ApiException.forbidden(
                    before.key(),
                    SIZE,
                    "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize");
        }
    }

    private static Quantity sizeOf(Unstructured claim) {
        return Resources.quantities(claim.spec().object("resources").object("requests"))
                .getOrDefault("storage", Quantity.ZERO);
    }
}
