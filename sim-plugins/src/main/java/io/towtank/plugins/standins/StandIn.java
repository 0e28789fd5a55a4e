package io.towtank.plugins.standins;

import io.towtank.core.actor.Extension;
import io.towtank.core.api.rules.CustomScale;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says how the custom resources of one kind run pods, in place of their operator. Of several for one kind, the last
 * counts.
 *
 * <pre>{@code builder.with(StandIn.likeStatefulSet("Cluster.postgresql.cnpg.io").replicas("spec.instances"))}</pre>
 */
public final class StandIn implements Extension {
    private static final String KIND = "[A-Z][A-Za-z0-9]*(\\.[a-z0-9-]+){2,}";
    private static final String PATH = "\\.?[A-Za-z_].*";

    final Kind<Unstructured> kind;
    final Kind<Unstructured> like;
    final @Nullable FieldPath replicas;
    final @Nullable FieldPath resources;
    final @Nullable FieldPath template;

    private StandIn(
            Kind<Unstructured> kind,
            Kind<Unstructured> like,
            @Nullable FieldPath replicas,
            @Nullable FieldPath resources,
            @Nullable FieldPath template) {
        this.kind = kind;
        this.like = like;
        this.replicas = replicas;
        this.resources = resources;
        this.template = template;
    }

    /** A pod is replaced as soon as it begins to end. The kind is given as {@code KIND.GROUP}. */
    public static StandIn likeDeployment(String kind) {
        return new StandIn(kindOf(kind), Kind.DEPLOYMENT, null, null, null);
    }

    /** A pod is replaced under its own name, once it is gone. The kind is given as {@code KIND.GROUP}. */
    public static StandIn likeStatefulSet(String kind) {
        return new StandIn(kindOf(kind), Kind.STATEFUL_SET, null, null, null);
    }

    /** Where the resource has its number of pods. By default it runs one. */
    public StandIn replicas(String path) {
        return new StandIn(kind, like, pathOf(path), resources, template);
    }

    /** Where the resource has the {@code requests} and {@code limits} of a pod's first container. */
    public StandIn resources(String path) {
        return new StandIn(kind, like, replicas, pathOf(path), template);
    }

    /** Where the resource has a pod template or a pod spec. */
    public StandIn template(String path) {
        return new StandIn(kind, like, replicas, resources, pathOf(path));
    }

    @Override
    public List<Extension> includes() {
        return replicas == null ? List.of() : List.of(new CustomScale(kind, replicas));
    }

    private static Kind<Unstructured> kindOf(String text) {
        if (!text.matches(KIND)) {
            throw new BadInputException("\"" + text + "\" is not KIND.GROUP, as in Cluster.postgresql.cnpg.io");
        }
        int dot = text.indexOf('.');
        Kind<Unstructured> kind = Kind.namespaced(text.substring(dot + 1) + "/v1", text.substring(0, dot));
        if (Kind.builtIn().contains(kind)) {
            throw new BadInputException(text + " is a built-in kind, and has no operator");
        }
        return kind;
    }

    private static FieldPath pathOf(String text) {
        if (!text.matches(PATH)) {
            throw new BadInputException("\"" + text + "\" is not a path, as in spec.replicas");
        }
        return new FieldPath(text);
    }

    static Form form() {
        ValueType path = Types.text(PATH, "a path such as spec.replicas");
        return Form.EMPTY
                .required(
                        "kind",
                        Types.text(KIND, "KIND.GROUP, such as Cluster.postgresql.cnpg.io"),
                        "The custom kind, as KIND.GROUP.")
                .required("like", Types.oneOf("Deployment", "StatefulSet"), "How a lost pod is replaced.")
                .field("replicas", path, "Where the resource has its number of pods. By default it runs one.")
                .field("resources", path, "Where it has the `requests` and `limits` of a pod's first container.")
                .field("template", path, "Where it has a pod template or a pod spec.");
    }

    static StandIn read(Input line) {
        String kind = line.get("kind").string();
        String like = line.get("like").oneOf("value", List.of("Deployment", "StatefulSet"));
        return new StandIn(
                line.get("kind").parsed(() -> kindOf(kind)),
                like.equals("Deployment") ? Kind.DEPLOYMENT : Kind.STATEFUL_SET,
                readPath(line.get("replicas")),
                readPath(line.get("resources")),
                readPath(line.get("template")));
    }

    private static @Nullable FieldPath readPath(Input path) {
        if (!path.isPresent()) {
            return null;
        }
        String text = path.string();
        return path.parsed(() -> pathOf(text));
    }
}
