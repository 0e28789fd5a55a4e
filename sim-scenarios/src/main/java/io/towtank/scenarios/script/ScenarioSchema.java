package io.towtank.scenarios.script;

import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.Setup;
import io.towtank.core.model.Fields;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the JSON Schema of a scenario's file from the forms of its readers. */
public final class ScenarioSchema {
    private ScenarioSchema() {}

    /** With the sections of these extensions' components, and of those on the class path. */
    public static Fields of(Extension... extensions) {
        SetupProbe probe = new SetupProbe();
        SimulationBuilder builder = Simulation.builder().with(extensions).components();
        List<String> components = builder.componentNames();
        builder.with(probe).build();
        Form spec = Script.FORM.and(Sections.FORM);
        for (Section section : builder.sections()) {
            spec = spec.field(
                    section.name(), section.type().apply(Objects.requireNonNull(probe.setup)), section.description());
        }
        // As ScenarioDocument.is decides.
        ValueType isScenario = Form.where("apiVersion", Types.TEXT.with("pattern", "^towtank"))
                .with("required", List.of("apiVersion"))
                .or(ValueType.ANY.with(
                        "allOf",
                        List.of(
                                Form.having("kind"),
                                Form.where("kind", Types.exactly(ScenarioDocument.KIND)),
                                Form.where("apiVersion", ValueType.ANY.with("pattern", "^[^.]*$|[Tt]owtank")))));
        return ValueType.ANY
                .with("$schema", "http://json-schema.org/draft-07/schema#")
                .with(
                        "description",
                        "A document of a scenario file. A towtank/v1 Scenario is checked; any other document passes.")
                .with(
                        "properties",
                        Fields.of(
                                "apiVersion",
                                Fields.of("examples", List.of(ScenarioDocument.API_VERSION)),
                                "kind",
                                Fields.of("examples", List.of(ScenarioDocument.KIND))))
                .with("if", isScenario.with("type", "object"), "then", ScenarioDocument.form(spec.named("spec")))
                .toSchema()
                .edit("definitions", all -> all.edit("component", type -> type.with("examples", components)));
    }

    /** Keeps the setup of an empty cluster, with which a component reads its flags to declare them. */
    private static final class SetupProbe implements Component {
        @Nullable
        Setup setup;

        @Override
        public String name() {
            return "schema";
        }

        @Override
        public Actor install(Setup given) {
            setup = given;
            return context -> {};
        }
    }
}
