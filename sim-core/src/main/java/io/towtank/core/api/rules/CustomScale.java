package io.towtank.core.api.rules;

import io.towtank.core.actor.Extension;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

/** Says where a custom kind has its number of replicas, and leaves its other rules to its definition. */
public record CustomScale(Kind<Unstructured> kind, FieldPath replicas) implements Extension {}
