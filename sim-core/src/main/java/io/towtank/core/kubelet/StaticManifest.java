package io.towtank.core.kubelet;

import io.towtank.core.api.server.Unstored;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * A file in a kubelet's folder of static pods. It gets defaults but no admission, so a priority class gives it no
 * priority.
 */
record StaticManifest(Pod template) {
    static final String HASH = "kubernetes.io/config.hash";

    private static final Fields TOLERATION = Fields.of("operator", "Exists", "effect", "NoExecute");

    static StaticManifest of(Document document, Reporter reporter) {
        try {
            if (!document.kind().isEmpty() && !document.kind().equals("Pod")) {
                throw new BadInputException("a static pod must be a Pod").under("kind");
            }
            Fields typed = document.content().withDefault("apiVersion", "v1").withDefault("kind", "Pod");
            new Schema().check(document.withContent(typed), reporter);
            Pod given = Kind.POD.decode(document.content());
            Meta meta = Meta.named(given.namespace(), given.name())
                    .withLabels(given.labels())
                    .withAnnotations(given.meta().annotations());
            List<Fields> tolerations = new ArrayList<>(given.specFields().objects("tolerations"));
            tolerations.remove(TOLERATION);
            tolerations.add(TOLERATION);
            KubeletGaps.inStaticPod(given, reporter);
            Annotations.checkPod(document.input());
            return new StaticManifest(Kind.POD.cast(
                    Unstored.created(Pod.of(meta, given.specFields().with("tolerations", tolerations)))));
        } catch (BadInputException problem) {
            throw document.locate(problem);
        }
    }

    /** The pod as that node's kubelet knows it. Its uid is the hash of the file and the node's name. */
    Pod on(String node, long now) {
        long seed = Rng.mix(template.specFields().hashCode()) + template.meta().hashCode();
        Rng digits = Rng.of(seed, template.key() + "@" + node);
        String hash =
                HexFormat.of().toHexDigits(digits.nextLong()) + HexFormat.of().toHexDigits(digits.nextLong());
        return template.withNodeName(node)
                .withMeta(template.meta()
                        .withName(template.namespace(), template.name() + "-" + node)
                        .withIdentity(hash, now)
                        .withAnnotation(HASH, hash)
                        .withAnnotation("kubernetes.io/config.seen", Times.format(now))
                        .withAnnotation("kubernetes.io/config.source", "file"));
    }

    static Pod mirrorOf(Pod pod, Node node) {
        return pod.withMeta(pod.meta()
                .withIdentity("", Times.NEVER)
                .withAnnotation(Pod.MIRROR_ANNOTATION, pod.uid())
                .withOwners(List.of(new Owner("v1", "Node", node.name(), node.uid(), true, false))));
    }

    /** The static pod behind a mirror pod that was there before the simulation. */
    static Pod behind(Pod mirror) {
        String hash = mirror.meta().annotations().string(HASH, mirror.uid());
        Meta meta = Meta.named(mirror.namespace(), mirror.name())
                .withIdentity(hash, mirror.meta().creationTime())
                .withLabels(mirror.labels())
                .withAnnotations(mirror.meta().annotations());
        return Pod.of(meta, mirror.specFields().without("priority")).withNodeName(mirror.nodeName());
    }
}
