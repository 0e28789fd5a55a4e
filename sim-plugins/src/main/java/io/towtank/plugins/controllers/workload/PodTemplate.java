package io.towtank.plugins.controllers.workload;

import io.towtank.core.engine.Rng;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;

/** A pod template, compiled once, so that the pods made from it share one spec and one set of labels. */
public final class PodTemplate {
    /** The label by which a Deployment tells its ReplicaSets' pods apart. */
    public static final String HASH_LABEL = "pod-template-hash";

    /** What upstream turns the digits of a hash into, so that no word comes out. */
    private static final String DIGITS = "456789bcdf";

    private final Fields fields;
    private final Meta meta;
    private final Fields spec;
    private final String nodeName;
    private final Fields essence;

    /** A Deployment and its ReplicaSet share one spec, so they share this too, and comparing them ends at once. */
    private record SpecEssence(Fields fields) {
        static SpecEssence of(Fields spec) {
            return new SpecEssence(withoutBlanks(withoutAlias(spec)));
        }
    }

    private PodTemplate(Fields fields) {
        Meta given = fields.object("metadata", Meta::of);
        this.fields = fields;
        this.meta = Meta.named("", "")
                .withLabels(given.labels())
                .withAnnotations(given.annotations())
                .withFinalizers(given.finalizers());
        this.spec = fields.object("spec").without("nodeName");
        this.nodeName = fields.object("spec").string("nodeName", "");
        Fields plain = fields.edit("metadata", metadata -> metadata.edit("labels", all -> all.without(HASH_LABEL)));
        SpecEssence shared = fields.object("spec").decoded(SpecEssence.class, SpecEssence::of);
        this.essence = withoutBlanks(plain.without("spec")).withUnlessZero("spec", shared.fields());
    }

    public static PodTemplate of(Unstructured workload) {
        return workload.spec().decoded(PodTemplate.class, spec -> of(spec.object("template")));
    }

    public static PodTemplate of(Fields template) {
        return template.decoded(PodTemplate.class, PodTemplate::new);
    }

    public Fields fields() {
        return fields;
    }

    public Labels labels() {
        return meta.labels();
    }

    /** A pod of that owner, for the API server to name. It may be created any number of times. */
    public Pod podOf(Unstructured owner) {
        Meta own = meta.withName(owner.namespace(), "")
                .withGenerateName(owner.name() + "-")
                .withOwners(List.of(Owner.controller(owner)));
        return Pod.of(own, spec).withNodeName(nodeName);
    }

    /** Whether they differ only in the hash label, or in blanks that one writer prints and another leaves out. */
    public boolean isSameAs(PodTemplate other) {
        return essence.hashCode() == other.essence.hashCode() && essence.equals(other.essence);
    }

    /** A word that looks like upstream's hash of a template, but is not the same. */
    public String hash(int collisions) {
        char[] word = Long.toString(Rng.mix(essence.hashCode() + ((long) collisions << 32)) >>> 32)
                .toCharArray();
        for (int i = 0; i < word.length; i++) {
            word[i] = DIGITS.charAt(word[i] - '0');
        }
        return new String(word);
    }

    private static Fields withoutAlias(Fields spec) {
        return spec.withDefault("serviceAccountName", spec.string("serviceAccount", ""))
                .without("serviceAccount");
    }

    private static Fields withoutBlanks(Fields object) {
        Fields.Builder kept = Fields.builder();
        object.forEach((key, value) -> {
            Object inner = withoutBlanksIn(value);
            // An empty label selector selects everything, and a missing one nothing.
            boolean blank = inner.equals(Fields.NULL)
                    || inner.equals(List.of())
                    || (inner.equals(Fields.EMPTY) && !key.equals("labelSelector") && !key.equals("namespaceSelector"));
            kept.put(key, blank ? null : inner);
        });
        return kept.build();
    }

    private static Object withoutBlanksIn(Object value) {
        if (value instanceof List<?> list) {
            List<Object> elements = new ArrayList<>(list.size());
            list.forEach(element -> elements.add(withoutBlanksIn(element)));
            return elements;
        }
        return value instanceof Fields object ? withoutBlanks(object) : value;
    }
}
