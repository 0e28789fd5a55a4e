package io.towtank.core.api.admission;

import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;

final class DefaultStorageClass implements AdmissionPlugin {
    @Override
    public ApiObject mutate(ApiObject object, Request request) {
        if (!(object instanceof Unstructured claim
                && object.kind().equals(Kind.PERSISTENT_VOLUME_CLAIM)
                && request.isNew()
                && StorageClasses.namesNone(claim))) {
            return object;
        }
        return StorageClasses.defaultAmong(request.server().list(Kind.STORAGE_CLASS))
                .map(chosen -> claim.withSpec(claim.spec().with("storageClassName", chosen.name())))
                .orElse(claim);
    }
}
