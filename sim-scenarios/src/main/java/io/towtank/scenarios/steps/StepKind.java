package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import io.towtank.core.schema.ValueType;
import java.util.function.Function;

/** One kind of step: its key, what stands under that, and its reader. */
record StepKind(String name, String description, ValueType type, Function<Input, Step> reader) {}
