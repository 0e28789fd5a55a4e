package io.towtank.core.api.store;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.reader.Memo;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What an object goes through before it is stored: defaults, admission and validation. */
final class Admission {
    /** kubeadm's range for Services, 10.96.0.0/12. */
    private static final int SERVICE_ADDRESSES = 1 << 20;

    private final Storage storage;
    private final Reporter reporter;
    private final ByNamespace limitRanges;
    private final PodClasses classes;
    private final PodAdmission pods;
    private final QuotaAdmission quotas;
    private final Set<String> givenAddresses = new HashSet<>();
    private int lastAddress = 10;

    // A node's defaults depend on its status and its creation time alone, so equal nodes of one moment share a status.
    private Memo<Fields, Fields> nodeStatuses = new Memo<>();
    private long nodeCreationTime;

    Admission(ApiServer server, Storage storage, Reporter reporter) {
        this.storage = storage;
        this.reporter = reporter;
        this.limitRanges = new ByNamespace(storage, Kind.LIMIT_RANGE);
        this.classes = new PodClasses(storage, reporter);
        this.pods = new PodAdmission(storage, classes, limitRanges);
        this.quotas = new QuotaAdmission(server, storage);
    }

    /** Throws {@code BadInputException} for an invalid object, and {@code ApiException} for a forbidden one. */
    ApiObject create(ApiObject given, boolean snapshot) {
        ApiObject object = given instanceof Pod pod ? pods.admit(pod, snapshot) : withDefaults(given);
        Validation.checkNew(object);
        if (object instanceof Unstructured other) {
            object = admit(other, snapshot);
        }
        if (!snapshot) {
            Unmodelled.inOwners(object, storage, reporter);
            quotas.charge(null, object);
        }
        return object instanceof Unstructured quota && object.kind().equals(Kind.RESOURCE_QUOTA)
                ? quotas.open(quota)
                : object;
    }

    private ApiObject withDefaults(ApiObject given) {
        if (!(given instanceof Node node)) {
            return Defaults.of(given);
        }
        if (node.meta().creationTime() != nodeCreationTime) {
            nodeCreationTime = node.meta().creationTime();
            nodeStatuses = new Memo<>();
        }
        Fields status = nodeStatuses.get(node.status());
        if (status == null) {
            status = ((Node) Defaults.of(node)).status();
            nodeStatuses.put(node.status(), status);
        }
        return Defaults.withoutZeroValues(node).withStatus(status);
    }

    ApiObject update(ApiObject before, ApiObject given) {
        ApiObject object = changed(before, given);
        if (!object.meta().owners().equals(before.meta().owners())) {
            Unmodelled.inOwners(object, storage, reporter);
        }
        if (object instanceof Unstructured other && !meansTheSame(before, object)) {
            if (object.kind().equals(Kind.PERSISTENT_VOLUME_CLAIM)) {
                LimitRanger.checkClaim(other, limitRanges.in(object.namespace()));
                Unmodelled.inClaim((Unstructured) before, other, reporter);
            }
            quotas.charge(before, object);
        } else if (before instanceof Pod old && object instanceof Pod pod && QuotaAdmission.mayChangeScope(old, pod)) {
            quotas.charge(before, object);
        }
        return object;
    }

    /** The new version with its defaults, if it is valid. This depends on nothing else in the cluster. */
    static ApiObject changed(ApiObject before, ApiObject given) {
        if (!given.meta().equals(before.meta())) {
            Validation.checkMetadata(given.meta());
            Validation.checkMetadataChange(before, given);
        }
        if (before instanceof Unstructured old
                && given instanceof Unstructured job
                && job.kind().equals(Kind.JOB)) {
            JobRules.statusChange(old.status(), job.status());
        }
        if (meansTheSame(before, given)) {
            return given;
        }
        ApiObject object = Defaults.of(given);
        if (before instanceof Pod old && object instanceof Pod pod) {
            object = PodAdmission.readmit(old, pod);
        } else if (before instanceof Unstructured old
                && object instanceof Unstructured service
                && object.kind().equals(Kind.SERVICE)) {
            Fields address = Fields.of(
                    "clusterIP",
                    old.spec().get("clusterIP"),
                    "clusterIPs",
                    old.spec().get("clusterIPs"));
            object = service.withSpec(Edits.fill(service.spec(), address));
        }
        Validation.checkChange(before, object);
        return object;
    }

    /** Whether no more than the status and the metadata differ, which is what most writes come to. */
    private static boolean meansTheSame(ApiObject before, ApiObject after) {
        if (before instanceof Pod old && after instanceof Pod pod) {
            return old.specFields().equals(pod.specFields());
        }
        if (before instanceof Node old && after instanceof Node node) {
            return old.spec().equals(node.spec()) && old.allocatable().equals(node.allocatable());
        }
        return before instanceof Unstructured old
                && after instanceof Unstructured other
                && !after.kind().equals(Kind.SECRET)
                && !after.kind().equals(Kind.NAMESPACE)
                && old.body().without("status").equals(other.body().without("status"));
    }

    private Unstructured admit(Unstructured object, boolean snapshot) {
        Kind<?> kind = object.kind();
        if (kind.equals(Kind.NAMESPACE) && !object.isTerminating()) {
            return object.withSpec(Edits.including(object.spec(), "finalizers", "kubernetes"));
        } else if (kind.equals(Kind.SERVICE)) {
            return object.withSpec(withAddress(object.spec()));

        } else if (kind.equals(Kind.LIMIT_RANGE)) {
            limitRanges.add(object.key());
        } else if (kind.equals(Kind.PERSISTENT_VOLUME_CLAIM) && !snapshot) {
            LimitRanger.checkClaim(object, limitRanges.in(object.namespace()));
            return withDefaultClass(object);
        } else if (kind.equals(Kind.PRIORITY_CLASS)
                && !snapshot
                && object.body().bool("globalDefault", false)) {
            Unstructured other = classes.globalDefault();
            if (other != null) {
                throw ApiException.forbidden(
                        object.key(),
                        "globalDefault",
                        "PriorityClass " + other.name() + " is already marked as default. Only one default can exist");
            }
        }
        return object;
    }

    private Fields withAddress(Fields spec) {
        if (spec.string("type", "").equals("ExternalName")) {
            return spec;
        }
        String address = spec.string(
                "clusterIP", spec.strings("clusterIPs").stream().findFirst().orElse(""));
        if (address.isEmpty()) {
            do {
                lastAddress = (lastAddress + 1) % SERVICE_ADDRESSES;
                address = "10." + (96 + (lastAddress >> 16)) + "." + ((lastAddress >> 8) & 255) + "."
                        + (lastAddress & 255);
            } while (givenAddresses.contains(address));
        } else {
            givenAddresses.add(address);
        }
        return spec.with("clusterIP", address).withDefault("clusterIPs", List.of(address));
    }

    private Unstructured withDefaultClass(Unstructured claim) {
        if (!StorageClasses.namesNone(claim)) {
            return claim;
        }
        return StorageClasses.defaultAmong(storage.list(Kind.STORAGE_CLASS))
                .map(chosen -> claim.withSpec(claim.spec().with("storageClassName", chosen.name())))
                .orElse(claim);
    }
}
